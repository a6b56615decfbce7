#include "ui/desktop.hpp"

#include <algorithm>
#include <deque>

#include "base/text.hpp"
#include "ui/actions.hpp"
#include "ui/model/user_files.hpp"
#include "ui/panels/panels.hpp"
#include "ui/session.hpp"
#include "ui/shortcuts.hpp"
#include "ui/window/imgui_compat.hpp"

namespace reelay::ui {
namespace {

using std::chrono::milliseconds;

/// A click, the menu that it opens, and that menu at its size.
constexpr int draws_after_input = 3;

/// Draws the window when something has changed, and otherwise sleeps.
class EventLoop {
 public:
  explicit EventLoop(Workspace& space) : space_(space), window_(space.window) {}

  /// Returns how often the window was drawn.
  std::int64_t run() {
    while (!finished()) {
      take(window_.wait(to_seconds(time_to_sleep())));
      pass_on_a_key();
      const bool changed = space_.update();
      if (!ImGui::IsAnyMouseDown()) space_.history.end_gesture();
      const Clock::time_point now = Clock::now();
      if (notice_changes(now) || changed) owed_draws_ = std::max(owed_draws_, 1);
      if (window_.hidden()) owed_draws_ = 0;
      if (changed ? owed_draws_ > 0 : now >= next_draw()) draw();
    }
    return draws_;
  }

 private:
  bool finished() const {
    const bool at_end = space_.status.ended || space_.player.failure();
    return space_.view.quits || space_.options.stop.stop_requested() ||
           (space_.options.exit_at_end && at_end);
  }

  /// When to draw if no picture comes first.
  Clock::time_point next_draw() const {
    if (window_.hidden()) return Clock::time_point::max();
    // A software renderer has no vertical sync to hold it back, and takes its time from the filters.
    if (owed_draws_ > 0) return last_draw_ + milliseconds(window_.software_rendered() ? 40 : 8);
    const bool tip_may_show = last_draw_ < last_input_ + from_seconds(tip_delay);
    const bool progressing = !space_.exports.jobs().empty() || space_.outputs.streamed() ||
                             space_.outputs.listener() != nullptr || space_.player.opening() ||
                             space_.model_download.share() || !space_.models_for_ab.empty();
    return tip_may_show || progressing ? last_draw_ + milliseconds(120) : Clock::time_point::max();
  }

  Clock::duration time_to_sleep() const {
    if (space_.player.screen().has_shot() || ready_keys_ > 0) return {};
    const bool expecting = space_.busy() || space_.player.opening() || space_.view.ab;
    const Clock::time_point now = Clock::now();
    return std::min(next_draw(), now + milliseconds(expecting ? 50 : 250)) - now;
  }

  void take(const WindowInput& input) {
    if (!input.any) return;
    last_input_ = Clock::now();
    owed_draws_ = draws_after_input;
    for (const std::string& key : input.keys)
      if (!is_typed(key)) keys_.push_back(key);
    if (keys_.empty() && !input.repeated_key.empty() && !is_typed(input.repeated_key))
      keys_.push_back(input.repeated_key);
    if (!input.dropped_files.empty())
      space_.later([paths = input.dropped_files](Workspace& space) { actions::open_files(space, paths); });
    if (input.close_requested) space_.later(actions::quit);
  }

  /// One for each drawing, since what a key means depends on what the last one has opened.
  void pass_on_a_key() {
    if (ready_keys_ == 0 || space_.has_actions()) return;
    space_.later([key = keys_.front()](Workspace& space) { press(space, key); });
    keys_.pop_front();
    --ready_keys_;
    owed_draws_ = draws_after_input;
  }

  /// Those that come with time alone.
  bool notice_changes(Clock::time_point now) {
    const bool mouse_active = now < last_input_ + milliseconds(2500);
    const bool controls_changed = std::exchange(space_.view.mouse_active, mouse_active) != mouse_active;
    const std::vector<Message> earlier = std::exchange(messages_, space_.messages.current(now));
    return earlier != messages_ || (controls_changed && window_.fullscreen()) || fonts_outdated();
  }

  void draw() {
    last_draw_ = Clock::now();
    owed_draws_ = std::max(owed_draws_ - 1, 0);
    ++draws_;
    const float scale = window_.density() / window_.pixels_per_unit();
    apply_theme(scale);
    update_fonts(scale, window_.pixels_per_unit());
    window_.set_title(printable(space_.status.feed.title) + " - Reelay");
    window_.begin_frame();
    draw_panels(space_, messages_);
    focus::end_frame();
    window_.end_frame();
    if (compat::input_waiting()) {
      owed_draws_ = draws_after_input;
    } else {
      ready_keys_ = keys_.size();
    }
  }

  Workspace& space_;
  Window& window_;
  std::deque<std::string> keys_;
  std::size_t ready_keys_ = 0;  ///< Of those: ImGui has taken all typing and clicks that came before them.
  std::vector<Message> messages_;
  Clock::time_point last_draw_;
  Clock::time_point last_input_ = Clock::now();
  int owed_draws_ = 1;
  std::int64_t draws_ = 0;
};

}  // namespace

DesktopReport run_desktop(const DesktopOptions& options) {
  Messages messages(options.notify);
  PreferencesFile file(preferences_path(), messages.notifier());
  Preferences preferences = file.load();
  const bool remembered_loop = preferences.loop;
  preferences.loop = remembered_loop || options.loop;
  Window window(preferences.window, Preferences::least_window);
  const std::stop_callback wake_to_stop(options.stop, Window::wake);

  Workspace space(options, window, preferences, messages);
  window.show();
  window.set_fullscreen(options.fullscreen);
  const std::int64_t draws = EventLoop(space).run();

  preferences.window = window.size();
  if (options.loop) preferences.loop = remembered_loop;  // An option holds for one run.
  keep_session(space);
  file.save(preferences);
  DesktopReport report = space.finish();
  report.draws = draws;
  report.cut_texts.assign(cut_texts().begin(), cut_texts().end());
  return report;
}

}  // namespace reelay::ui

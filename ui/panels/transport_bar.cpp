#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "ui/actions.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

void flow_volume(Workspace& space, Box& row) {
  Preferences& preferences = space.preferences;
  if (row.width() > 620_dp) {
    const float share = preferences.muted ? 0 : static_cast<float>(preferences.volume) / 100;
    if (const Slide slide = slider("volume", row.cut_right(80_dp), share, palette::muted); slide.moved) {
      preferences.volume = static_cast<int>(std::lround(slide.share * 100));
      preferences.muted = false;
    }
  }
  right_button(space, row, "mute", {"", preferences.muted ? icons::muted : icons::sound, "Mute\tM"},
               actions::toggle_mute);
}

void draw_microphone_menu(Workspace& space, const Box& anchor, const std::string& current) {
  Menu menu("microphones", anchor, 380_dp);
  if (!menu) return;
  menu.heading("Sound for recordings and streams");
  std::vector<SoundInput> inputs{{"", "No microphone"}, {"default", space.microphone_label("default")}};
  inputs.insert(inputs.end(), space.devices.microphones.begin(), space.devices.microphones.end());
  for (const auto& [name, description] : inputs) {
    if (menu.item({.label = description, .icon = name == current ? icons::check : Icon{}}))
      space.later([chosen = name](Workspace& then) { actions::choose_microphone(then, chosen); });
  }
}

void draw_level(const Box& box, float level) {
  constexpr float near_clipping = 0.95F;  // -3 dB.
  progress_bar(box.with_height(6_dp).rounded(), level,
               level > near_clipping ? palette::red : palette::accent);
  tip_over(box, "The microphone's peak level, from -60 to 0 dB");
}

void flow_microphone(Workspace& space, Box& row) {
  const Listener* listener = space.outputs.listener();
  const std::string label = listener != nullptr ? space.microphone_label(listener->name()) : "No microphone";
  const Button spec{.label = label, .icon = icons::microphone, .tip = "The microphone\tK", .drops = true};
  const float meter_width = std::min(120_dp, row.width() / 5);
  const Box box = row.cut_left(std::min(spec.width(), row.width() - meter_width - 8_dp), 8_dp);
  if (button("microphone", box, spec)) {
    space.scan_devices();
    open_menu("microphones");
  }
  draw_microphone_menu(space, box, listener != nullptr ? listener->name() : "");
  if (listener != nullptr) draw_level(row.cut_left(meter_width), listener->level());
}

void draw_live_state(Workspace& space, Box row) {
  const TransportStatus& status = space.status;
  if (space.player.input().name.is_captured()) return flow_microphone(space, row);
  draw_text(row, !status.paused && status.feed.trouble.empty() ? "A live stream" : "Held", caption);
}

void flow_point_buttons(Workspace& space, Box& row) {
  const ClipRange& range = space.view.range;
  if (!actions::plays_a_file(space)) return;
  // A lit one takes its point away again.
  right_button(space, row, "out",
               {"", icons::out_point, "End the export at this frame\tO", {}, range.out.has_value()},
               range.out ? [](Workspace& then) { then.view.range.out.reset(); } : actions::set_out_point);
  right_button(space, row, "in",
               {"", icons::in_point, "Begin the export at this frame\tI", {}, range.in.has_value()},
               range.in ? [](Workspace& then) { then.view.range.in.reset(); } : actions::set_in_point);
}

void draw_range(const ClipRange& range, double duration, const Box& track) {
  if (!range.is_set()) return;
  const TimeSpan part = range.within({0, duration});
  const auto x_of = [&](double seconds) {
    return track.min.x + track.width() * static_cast<float>(std::clamp(seconds / duration, 0.0, 1.0));
  };
  const Box box =
      Box{{x_of(part.from), track.min.y}, {x_of(part.to), track.max.y}}.with_height(18_dp).rounded();
  fill(box, with_alpha(palette::amber, 60));
  if (range.in) fill(Box(box).cut_left(2_dp), palette::amber);
  if (range.out) fill(Box(box).cut_right(2_dp), palette::amber);
}

void draw_timeline(Workspace& space, Box row) {
  const TransportStatus& status = space.status;
  const double duration = status.feed.duration.value_or(0);
  const Ratio rate = status.feed.frame_rate;
  const float clock_width = text_width("00:00:00:00", Font::small) + 4_dp;
  const Box clock = row.cut_left(clock_width);
  draw_text(clock, frame_clock_label(status.position, rate), {Font::small});
  tip_over(clock, "Hours, minutes, seconds and frames");
  if (!status.feed.seekable || duration <= 0) return;
  if (row.width() > 200_dp) {
    const std::string length = clock_label(duration);
    draw_text(row.cut_right(text_width(length, Font::small), 4_dp), length, caption);
  }
  draw_range(space.view.range, duration, slider_track(row));
  const Slide slide = slider("seek", row, status.ended ? 1 : static_cast<float>(status.position / duration));
  const double goal = slide.share * duration;
  tip_over(row, frame_clock_label(goal, rate));
  if (slide.touch.pressed || (slide.moved && (!slide.touch.held || ImGui::GetIO().MouseDelta.x != 0)))
    space.later([goal](Workspace& then) { then.player.transport().seek(goal); });
}

}  // namespace

void draw_transport_bar(Workspace& space, const Box& box) {
  clear_box(box, palette::panel);
  const Region region("transport", box, Region::Layer::floating);
  fill(Box(box).cut_top(1), palette::outline);
  Box row = box.inset(8_dp, 6_dp);
  const TransportStatus& status = space.status;
  const bool seekable = status.feed.seekable;
  const bool is_live =
      status.feed.kind == FeedFacts::Kind::camera || status.feed.kind == FeedFacts::Kind::stream;
  const bool shows_steps = !is_live && box.width() >= 460_dp;

  if (shows_steps) {
    left_button(space, row, "back",
                {.icon = icons::step_back, .tip = "One frame back\t,", .enabled = seekable},
                actions::step_back);
  }
  left_button(space, row, "pause",
              {"", status.paused ? icons::play : icons::pause, status.paused ? "Play\tSpace" : "Pause\tSpace",
               Button::Look::filled},
              actions::toggle_pause);
  if (shows_steps) left_button(space, row, "on", {"", icons::step_on, "One frame on\t."}, actions::step_on);

  if (box.width() >= 560_dp || !seekable)
    right_button(space, row, "full", {"", icons::fullscreen, "Full screen\tF"}, actions::toggle_fullscreen);
  if (seekable)
    right_button(space, row, "loop", {"", icons::loop, "Loop\tL", {}, space.preferences.loop},
                 actions::toggle_loop);
  if (status.audible) flow_volume(space, row);
  if (is_live) return draw_live_state(space, row.inset(6_dp, 0));
  flow_point_buttons(space, row);
  draw_timeline(space, row.inset(6_dp, 0));
}

}  // namespace reelay::ui

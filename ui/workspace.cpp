#include "ui/workspace.hpp"

#include <filesystem>
#include <utility>

#include "ui/actions.hpp"

namespace reelay::ui {
namespace {

Settings first_settings(const ConvertJob& job) {
  Settings settings = job.settings;
  if (job.input.empty() && settings.chain.empty()) settings.chain = parse_chain("blur=0.5,sharpen=1.2");
  return settings;
}

}  // namespace

Workspace::Workspace(const DesktopOptions& desktop, Window& main_window, Preferences& kept, Messages& said)
    : options(desktop),
      window(main_window),
      preferences(kept),
      messages(said),
      backend_(open_backend(options.backend, options.notify)),
      display(window, backend_, messages),
      player(backend_, first_settings(options.job), display.screen_options(), messages),
      outputs(player, messages),
      model_download(player, messages),
      history(Draft::of(player.settings().chain)),
      view{.welcome = options.job.input.empty() && !options.ab_view, .ab = options.ab_view},
      ab_runner_(backend_, messages),
      scope_worker_(backend_, messages, Window::wake) {
  const ConvertJob& job = options.job;
  player.load({job.input.empty() ? InputName(demo_name) : job.input, job.reader, job.further_inputs},
              options.paused, options.stop);
  if (job.output.is(OutputName::Kind::virtual_camera)) {
    outputs.start_virtual_camera(job.output.text());
  } else if (!job.output.empty()) {
    outputs.start_recording(job.output.text(), job.encoder);
  }
  input_changed();
  player.start();
  if (view.welcome) scan_devices();
}

void Workspace::input_changed() {
  view.viewpoint = {};
  actions::end_marking(*this);
  const InputName& name = player.input().name;
  if (name.is(InputName::Kind::url)) preferences.remember(name.text());
  if (std::error_code error; std::filesystem::is_regular_file(name.path(), error))
    preferences.remember(std::filesystem::absolute(name.path(), error).lexically_normal());
}

bool Workspace::update() {
  const bool acted = !actions_.empty();
  for (const Action& action : std::exchange(actions_, {})) messages.attempt([&] { action(*this); });

  if (player.poll()) {
    view.welcome = false;
    input_changed();
  }
  if (view.marking && chain_before(history.current(), view.marking->slot_id) != view.marking->earlier)
    actions::end_marking(*this);
  outputs.poll();
  const bool new_models = model_download.poll();
  Transport& transport = player.transport();
  const float volume = static_cast<float>(preferences.volume) / 100;
  transport.set_gain(preferences.muted ? 0 : volume * volume);  // Squared, as loudness is heard.
  transport.set_loop(preferences.loop && !options.exit_at_end);
  const TransportStatus earlier = std::exchange(status, transport.status());
  const bool new_status = status.paused != earlier.paused || status.feed.trouble != earlier.feed.trouble;

  const bool new_picture = update_picture();
  meter.update(player.drops(), Clock::now());
  const bool new_scopes = update_scopes(new_picture);
  const bool new_figures = update_ab();
  const bool new_devices = update_devices();
  return acted || new_models || new_status || new_picture || new_scopes || new_figures || new_devices;
}

bool Workspace::update_picture() {
  const std::optional<Shot> shot = player.screen().take();
  if (!shot) return false;
  const Clock::duration waited = Clock::now() - shot->arrived;
  const bool is_new_frame = !display.picture() || display.picture()->time.start != shot->after.time.start;
  display.show(*shot);
  player.transport().start_clock();
  if (is_new_frame) meter.add(shot->after.trace, waited, Clock::now());
  return true;
}

bool Workspace::update_scopes(bool new_picture) {
  if (new_picture) scopes_current_ = false;
  if (preferences.show_scopes && !view.ab && display.picture() && !std::exchange(scopes_current_, true))
    scope_worker_.offer(*display.picture());
  std::optional<Scopes> fresh = scope_worker_.take();
  if (!fresh) return false;
  waveform.upload(fresh->waveform);
  scopes = std::move(fresh);
  return true;
}

bool Workspace::update_ab() {
  if (!has_gpu()) return false;
  using Effort = AbRequest::Effort;
  const bool watched = view.ab && !window.hidden();
  ab_runner_.request({.effort = outputs.busy() ? Effort::none : (watched ? Effort::steady : Effort::glance),
                      .subject = view.ab ? view.ab_subject : AbSubject::video,
                      .settings = player.running_settings(),
                      .samples = player.transport().recent_frames()});
  const AbResult of_video = std::exchange(ab_of_video, ab_runner_.result(AbSubject::video));
  const AbResult of_subject = std::exchange(ab_of_subject, ab_runner_.result(view.ab_subject));
  return of_video != ab_of_video || of_subject != ab_of_subject;
}

void Workspace::scan_devices() {
  if (!device_scan_) device_scan_.emplace([](const std::stop_token&) { return list_video_devices(); });
}

bool Workspace::update_devices() {
  if (!device_scan_ || !device_scan_->done()) return false;
  devices = device_scan_->take();
  device_scan_.reset();
  return true;
}

DesktopReport Workspace::finish() {
  player.finish();
  const bool outputs_whole = outputs.finish();
  meter.update(player.drops(), Clock::now());
  Settings settings = player.settings();
  settings.mode = mode();
  return {.backend = std::string(backend_->name()),
          .device = backend_->description(),
          .renderer = window.renderer(),
          .why_no_interop = display.why_no_interop(),
          .settings = settings,
          .stats = player.stats(),
          .meter = meter,
          .ab = (view.ab ? ab_of_subject : ab_of_video).report,
          .failed = player.failure().has_value() || !outputs_whole};
}

}  // namespace reelay::ui

#include "ui/workspace.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/text.hpp"
#include "ui/actions.hpp"
#include "ui/player/ab_trial.hpp"
#include "ui/session.hpp"

namespace reelay::ui {

Workspace::Workspace(const DesktopOptions& desktop, Window& main_window, Preferences& kept, Messages& said)
    : options(desktop),
      window(main_window),
      preferences(kept),
      messages(said),
      backend_(open_backend(options.backend, options.notify)),
      display(window, backend_, messages),
      player(backend_, options.job.settings, display.screen_options(), messages),
      outputs(player, messages),
      exports(backend_, messages),
      model_download(player, messages),
      cost_meter(player),
      view{.ab = options.ab_view, .exports_as_given = sets_video_encoder(options.job.encoder)},
      ab_runner_(backend_, messages),
      scope_worker_(backend_, messages, Window::wake) {
  begin_session(*this);
  view.welcome = view.shows_stand_in && !view.ab;
  start_given_output();
  remember_input();
  player.start();
  scan_devices();
}

void Workspace::start_given_output() {
  const ConvertJob& job = options.job;
  const auto listen = [&] { outputs.listen_to(player.input().name.is_captured() ? microphone : ""); };
  if (job.output.empty() || job.output.is(OutputName::Kind::virtual_camera)) {
    messages.attempt(listen);
    if (!job.output.empty()) outputs.start_virtual_camera(job.output.text());
    return;
  }
  listen();
  if (job.output.is(OutputName::Kind::url)) {
    outputs.start_stream(job.output.text(), job.encoder);
  } else {
    outputs.start_recording(job.output.text(), job.encoder);
  }
}

void Workspace::remember_input() {
  const InputName& name = player.input().name;
  if (name.is(InputName::Kind::url)) preferences.remember(name.text());
  if (std::error_code error; std::filesystem::is_regular_file(name.path(), error))
    preferences.remember(std::filesystem::absolute(name.path(), error).lexically_normal());
}

void Workspace::input_changed() {
  view.viewpoint = {};
  view.range = {};
  view.marking.reset();
  view.welcome = view.shows_stand_in = false;
  remember_input();
  const InputName& name = player.input().name;
  if (!name.is(InputName::Kind::demo)) messages.attempt([&] { actions::drop_demo_filters(*this); });
  messages.attempt([&] { outputs.listen_to(name.is_captured() ? microphone : ""); });
  if (has_redaction(player.settings().chain))
    messages.say("check the redaction: it was drawn on another picture");
}

const ChainLayout* Workspace::layout() {
  const auto& planned = player.planned();
  if (!planned) return nullptr;
  try {
    if (!layout_ || layout_->draft != history.current() || layout_->input != planned->second)
      layout_.emplace(history.current(), planned->second);
    return &*layout_;
  } catch (const Error&) {
    return nullptr;  // The player meets the same, and reports it.
  }
}

std::optional<std::size_t> Workspace::marked_index() const {
  if (!view.marking) return std::nullopt;
  const Draft& draft = history.current();
  const std::optional<std::size_t> index = draft.index_of(view.marking->slot_id);
  return index && draft.slots[*index].step.filter == view.marking->filter ? index : std::nullopt;
}

bool Workspace::marks_on_before() {
  const std::optional<std::size_t> index = marked_index();
  const ChainLayout* boxes = index ? layout() : nullptr;
  return boxes != nullptr && (view.marking->color || cuts_to_its_box(*view.marking->filter) ||
                              !boxes->geometry.warp(*index, boxes->geometry.output()));
}

/// Has the player give what the view needs.
void Workspace::follow_view() {
  if (!marked_index() || !player.awaited_models().empty()) view.marking.reset();
  if (marks_on_before()) {
    player.set_before(history.current().chain_before(marked_index().value()));
  } else if (view.comparing && !view.marking) {
    player.set_before(framing_of(player.running_settings().chain));
  } else {
    player.set_before({});
  }
  Transport& transport = player.transport();
  const float volume = static_cast<float>(preferences.volume) / 100;
  transport.set_gain(preferences.muted ? 0 : volume * volume);  // Squared, as loudness is heard.
  transport.set_loop(preferences.loop && !options.exit_at_end,
                     view.range.within({transport.span().from, INFINITY}));
}

bool Workspace::update_outputs() {
  const bool was_recording = outputs.recorded().has_value();
  const bool was_live = outputs.streamed().has_value();
  outputs.poll();
  const std::optional<StreamFigures> stream = outputs.streamed();
  if (stream) last_stream_ = stream;
  return exports.poll() || was_recording != outputs.recorded().has_value() || was_live != stream.has_value();
}

bool Workspace::update() {
  const bool acted = !actions_.empty();
  for (const Action& action : std::exchange(actions_, {})) messages.attempt([&] { action(*this); });

  if (player.poll()) input_changed();
  follow_view();
  const bool new_outputs = update_outputs();
  const bool new_models = model_download.poll();
  const TransportStatus earlier = std::exchange(status, player.transport().status());
  const bool new_status = status.paused != earlier.paused || status.feed.trouble != earlier.feed.trouble;

  const bool new_picture = update_picture();
  meter.update(player.drops(), Clock::now());
  const bool new_scopes = update_scopes(new_picture);
  const bool new_figures = update_ab();
  const bool new_costs = cost_meter.poll(shows_filters() && !window.hidden() && !busy());
  const bool new_devices = update_devices();
  return acted || new_outputs || new_models || new_status || new_picture || new_scopes || new_figures ||
         new_costs || new_devices;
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
  const bool needs_models = view.ab && view.ab_subject == AbSubject::background;
  if (!needs_models) {
    models_for_ab.clear();
    next_look_for_models_ = {};
  } else if (Clock::now() >= next_look_for_models_) {
    models_for_ab = unready_models(background_chain());
    next_look_for_models_ = Clock::now() + std::chrono::seconds(1);
  }
  ab_runner_.request({.effort = busy() || !models_for_ab.empty()
                                    ? Effort::none
                                    : (watched ? Effort::steady : Effort::glance),
                      .subject = view.ab ? view.ab_subject : AbSubject::video,
                      .settings = player.running_settings(),
                      .samples = player.transport().recent_frames()});
  const AbResult of_video = std::exchange(ab_of_video, ab_runner_.result(AbSubject::video));
  const AbResult of_subject = std::exchange(ab_of_subject, ab_runner_.result(view.ab_subject));
  return of_video != ab_of_video || of_subject != ab_of_subject;
}

void Workspace::scan_devices() {
  if (!device_scan_)
    device_scan_.emplace(
        [](const std::stop_token&) { return Devices{list_video_devices(), list_sound_inputs()}; });
}

std::string Workspace::microphone_label(const std::string& name) const {
  if (name == "default") return "The system's microphone";
  const auto found = std::ranges::find_if(devices.microphones, [&](const SoundInput& input) {
    return input.name == name || input.name == "pulse:" + name;
  });
  return printable(found != devices.microphones.end() ? found->description : name);
}

bool Workspace::update_devices() {
  if (!device_scan_ || !device_scan_->done()) return false;
  devices = device_scan_->take();
  device_scan_.reset();
  return true;
}

DesktopReport Workspace::finish() {
  exports.finish();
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
          .stream = last_stream_,
          .failed = player.failure().has_value() || !outputs_whole};
}

}  // namespace reelay::ui

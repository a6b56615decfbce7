#include "ui/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "base/pause.hpp"
#include "base/url_secrets.hpp"
#include "filters/core/chain/step_files.hpp"
#include "ui/actions.hpp"
#include "ui/model/draft_text.hpp"

namespace reelay::ui {
namespace {

/// A server that does not answer would keep the window from showing, so it gets only a few seconds here.
/// False if they were not enough, and it is now being opened in the background.
bool load_or_open_later(Workspace& space, const Input& input) {
  const DesktopOptions& options = space.options;
  if (!input.name.is(InputName::Kind::url)) {
    // A file would otherwise greet the user with its sound.
    space.player.load(input, options.paused || input.name.is(InputName::Kind::file), options.stop);
    return true;
  }
  std::stop_source patience;
  const std::jthread timer([&](const std::stop_token& done) {
    pause_for(std::chrono::seconds(3), done);
    if (!done.stop_requested()) patience.request_stop();
  });
  try {
    space.player.load(input, options.paused, patience.get_token());
    return true;
  } catch (const Error&) {
    if (!patience.stop_requested()) throw;
    space.player.open(input);
    return false;
  }
}

bool load_left_input(Workspace& space, const Session& session) {
  if (session.inputs.empty()) return false;
  if (const auto masked = std::ranges::find_if(session.inputs, lacks_secrets);
      masked != session.inputs.end()) {
    actions::open_input(space, *masked);  // It asks for them.
    return false;
  }
  bool is_loaded = false;
  space.messages.attempt([&] {
    Input input{InputName(session.inputs[0]), space.options.job.reader,
                std::vector<InputName>(session.inputs.begin() + 1, session.inputs.end())};
    CameraRequest& mode = input.options.camera.mode;
    if (mode == CameraRequest{} && !session.camera_mode.empty())
      mode = parse_camera_request(session.camera_mode);
    is_loaded = load_or_open_later(space, input);
  });
  return is_loaded;
}

/// The filter with its first values in place of its pictures, if it hides something and has any.
std::optional<Step> stand_in_for(Step step) {
  if (!step.filter->hides || pictures_of({step}).empty()) return std::nullopt;
  for (std::size_t i = 0; const Parameter& parameter : step.filter->parameters) {
    if (std::holds_alternative<FileKind>(parameter.kind)) step.values[i] = parameter.initial;
    ++i;
  }
  return step;
}

/// Those that do not work any more stay, bypassed. What one of them has hidden stays hidden.
Draft run_left_filters(Workspace& space, const Session& session) {
  Draft draft;
  space.messages.attempt([&] { draft = parse_draft(session.filters); });
  for (std::size_t index = 0; index < draft.slots.size(); ++index) {
    try {
      actions::run_chain(space, draft.chain_before(index + 1));
    } catch (const Error& error) {
      Slot& slot = draft.slots[index];
      slot.bypassed = true;
      space.messages.complain(fmt::format("{} is bypassed: {}", slot.step.filter->name, error.what()));
      if (const std::optional<Step> stand_in = stand_in_for(slot.step)) {
        draft.add(*stand_in);
        draft.move(draft.slots.size() - 1, index + 1);
      }
    }
  }
  return draft;
}

Draft run_demo_filters(Workspace& space) {
  Draft draft = Draft::of(parse_chain("blur=0.5,sharpen=1.2"));
  for (Slot& slot : draft.slots) slot.of_demo = true;
  actions::run_chain(space, draft.chain());
  return draft;
}

std::string lasting_name(const InputName& input) {
  std::error_code unknown;
  return input.is(InputName::Kind::file)
             ? std::filesystem::absolute(input.path(), unknown).lexically_normal().string()
             : masked_url(input.text());
}

std::vector<std::string> lasting_names(const Input& input) {
  std::vector<InputName> inputs = input.further;
  inputs.insert(inputs.begin(), input.name);
  std::vector<std::string> names;
  for (const InputName& name : inputs) {
    std::error_code unknown;
    if (name.is(InputName::Kind::standard_input) || std::filesystem::is_fifo(name.path(), unknown)) return {};
    names.push_back(lasting_name(name));
  }
  return names == std::vector<std::string>{demo_name} ? std::vector<std::string>{} : names;
}

Draft without_secrets(Draft draft) {
  for (Slot& slot : draft.slots) {
    for (Value& value : slot.step.values) {
      auto* text = std::get_if<std::string>(&value);
      if (text != nullptr && std::ranges::count(pictures_of({slot.step}), *text) > 0)
        *text = masked_url(*text);
    }
  }
  return draft;
}

}  // namespace

void begin_session(Workspace& space) {
  const DesktopOptions& options = space.options;
  const ConvertJob& job = options.job;
  const Session left = options.resumes ? space.preferences.session.value_or(Session{}) : Session{};
  const bool is_asked_for = !job.input.empty();
  space.view.shows_stand_in = !is_asked_for && !load_left_input(space, left);
  if (is_asked_for || space.view.shows_stand_in) {
    space.player.load({is_asked_for ? job.input : InputName(demo_name), job.reader, job.further_inputs},
                      options.paused, options.stop);
  }
  Draft draft = Draft::of(job.settings.chain);
  if (draft.slots.empty()) draft = run_left_filters(space, left);
  if (draft.slots.empty() && space.view.shows_stand_in) draft = run_demo_filters(space);
  space.history = EditHistory(draft);

  // A command that names its input or its output also says whether there is a microphone.
  space.microphone = job.reader.camera.microphone;
  if (space.microphone.empty() && !is_asked_for && job.output.empty())
    space.microphone = space.preferences.microphone;
}

void keep_session(Workspace& space) {
  const bool stands_in = space.view.shows_stand_in;
  if (space.options.exit_at_end || (stands_in && !(space.options.resumes && space.history.can_undo())))
    return;
  Preferences& preferences = space.preferences;
  Session session = preferences.session.value_or(Session{});
  const Input& input = space.player.input();
  if (!stands_in) {
    session.inputs = lasting_names(input);
    session.camera_mode = input.name.is_captured() ? to_string(input.options.camera.mode) : "";
  }
  if (input.name.is_captured()) preferences.microphone = space.microphone;
  Draft draft = without_secrets(space.history.current());
  std::erase_if(draft.slots, [](const Slot& slot) { return slot.of_demo; });
  session.filters = to_preset_text(draft);
  preferences.session = std::move(session);
}

}  // namespace reelay::ui

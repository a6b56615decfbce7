#include "ui/actions.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "base/url_secrets.hpp"
#include "base/whole_file.hpp"
#include "pipeline/plan/planner.hpp"
#include "ui/model/convert_line.hpp"
#include "ui/model/user_files.hpp"

namespace reelay::ui::actions {
namespace {

namespace fs = std::filesystem;

bool plays_a_file(const Workspace& space) {
  std::error_code error;
  const InputName& name = space.player.input().name;
  return name.sequence() || fs::is_regular_file(name.path(), error);
}

fs::path input_folder(const Workspace& space) {
  if (!plays_a_file(space)) return media_folder("Videos");
  return fs::absolute(space.player.input().name.path()).parent_path();
}

/// Of a container that suits the command line's encoder options.
std::string output_extension(const EncoderOptions& encoder) {
  if (!encoder.container.empty()) return (encoder.container.starts_with('.') ? "" : ".") + encoder.container;
  try {
    check_output({.output = OutputName("video.mp4"), .encoder = encoder});
    return ".mp4";
  } catch (const Error&) {
    return ".mkv";
  }
}

std::string output_name(const Workspace& space) {
  return (plays_a_file(space) ? space.player.input().name.short_name() : "reelay") + "-filtered" +
         output_extension(space.options.job.encoder);
}

ConvertJob current_job(const Workspace& space, const std::string& output) {
  const Input& input = space.player.input();
  ConvertJob job{input.name, OutputName(output), space.player.settings(), input.options,
                 space.options.job.encoder};
  if (joins_inputs(job.settings.chain)) job.further_inputs = input.further;
  // The command line's camera options outlast the camera, and a job on anything else refuses a microphone.
  if (!input.name.is_captured()) job.reader.camera = {};
  if (!has_sequence_input(job)) job.reader.sequence_rate.reset();
  return job;
}

/// The options of the command line, less those that were about its own input.
ReaderOptions options_for_another_input(const Workspace& space) {
  ReaderOptions options = space.options.job.reader;
  options.start = 0;
  options.duration.reset();
  options.tracks = {};
  return options;
}

void run_chain(Workspace& space, Chain chain) {
  Settings settings = space.player.settings();
  settings.chain = std::move(chain);
  space.player.apply(settings);
}

void travel(Workspace& space, void (EditHistory::*move)()) {
  EditHistory moved = space.history;
  (moved.*move)();
  run_chain(space, moved.current().chain());
  space.history = std::move(moved);
}

}  // namespace

void open_input(Workspace& space, const std::string& name) {
  if (lacks_secrets(name)) {
    space.view.dialog = FileDialog::to_complete(name, input_folder(space), open_file);
  } else {
    space.player.open({InputName(name), options_for_another_input(space)});
  }
}

void open_camera(Workspace& space, const std::string& path, const CameraRequest& mode) {
  ReaderOptions options = options_for_another_input(space);
  options.camera.mode = mode;
  space.player.open({InputName(path), options});
}

void open_file(Workspace& space, const std::string& path) {
  if (lower_case(path).ends_with(preset_extension)) {
    use_preset(space, path);
  } else {
    open_input(space, path);
  }
}

void choose_file(Workspace& space) {
  space.view.dialog = FileDialog::to_open("Open a video", input_folder(space), open_file);
}

void toggle_pause(Workspace& space) {
  Transport& transport = space.player.transport();
  transport.set_paused(!transport.status().paused);
}

void step_on(Workspace& space) { space.player.transport().step_on(); }
void step_back(Workspace& space) { space.player.transport().step_back(); }
void toggle_loop(Workspace& space) { space.preferences.loop = !space.preferences.loop; }
void toggle_mute(Workspace& space) { space.preferences.muted = !space.preferences.muted; }

void edit(Workspace& space, const Draft& draft) {
  run_chain(space, draft.chain());
  space.history.change(draft);
}

void replace_step(Workspace& space, int slot_id, const Step& step) {
  Draft draft = space.history.current();
  const auto slot = std::ranges::find(draft.slots, slot_id, &Slot::id);
  if (slot == draft.slots.end()) return;
  slot->step = step;
  edit(space, draft);
}

void toggle_marking(Workspace& space, int slot_id) {
  const bool was_marking = space.view.marking && space.view.marking->slot_id == slot_id;
  end_marking(space);
  const std::optional<Chain> earlier = chain_before(space.history.current(), slot_id);
  if (was_marking || !earlier || !space.status.format) return;
  space.view.marking = {slot_id, *earlier,
                        output_of(*earlier, space.player.chain_input(*space.status.format)).format.size,
                        space.player.comparing()};
  space.view.ab = space.view.welcome = false;
  space.player.set_comparing(false);
  space.player.set_comparing(true, *earlier);
}

void end_marking(Workspace& space) {
  const std::optional<Marking> marking = std::exchange(space.view.marking, std::nullopt);
  if (!marking) return;
  space.player.set_comparing(false);
  space.player.set_comparing(marking->was_comparing);
}

void choose_filter_file(Workspace& space, int slot_id, std::size_t parameter) {
  const std::vector<Slot>& slots = space.history.current().slots;
  const auto slot = std::ranges::find(slots, slot_id, &Slot::id);
  if (slot == slots.end()) return;
  const Parameter& row = slot->step.filter->parameters[parameter];
  const auto& current = std::get<std::string>(slot->step.values[parameter]);
  space.view.dialog = FileDialog::to_open(
      "Open a " + std::string(std::get<FileKind>(row.kind).extension) + " file",
      current.empty() ? input_folder(space) : fs::absolute(current).parent_path(),
      [slot_id, parameter, step = slot->step](Workspace& then, const std::string& path) mutable {
        step.values[parameter] = parse_value(step.filter->name, step.filter->parameters[parameter], path);
        replace_step(then, slot_id, step);
      });
}

void undo(Workspace& space) { travel(space, &EditHistory::undo); }
void redo(Workspace& space) { travel(space, &EditHistory::redo); }

void use_preset(Workspace& space, const std::string& name_or_file) {
  edit(space, Draft::of(load_preset(name_or_file, space.messages.notifier())));
}

void choose_preset(Workspace& space) {
  space.view.dialog = FileDialog::to_open("Open a preset", input_folder(space), use_preset);
}

void save_as_preset(Workspace& space) {
  const fs::path path = user_preset_path("my-look");
  std::error_code error;  // The dialog names the cause.
  fs::create_directories(path.parent_path(), error);
  space.view.dialog =
      FileDialog::to_save("Save as a preset", path, [](Workspace& then, const std::string& name) {
        save_preset(name, then.player.settings().chain);
        then.messages.confirm("saved " + name);
      });
}

void copy_convert_line(Workspace& space) {
  ConvertJob job = current_job(space, output_name(space));
  if (plays_a_file(space)) job.input = InputName::of_file(fs::absolute(job.input.path()));
  for (InputName& input : job.further_inputs) {
    if (input.is(InputName::Kind::file)) input = InputName::of_file(fs::absolute(input.path()));
  }
  job.encoder.overwrite = false;  // It was given for another file.
  const std::string line = convert_line(job);
  space.window.set_clipboard(line);
  space.messages.confirm("copied: " + line);
}

void toggle_graphs(Workspace& space) {
  if (!space.has_gpu()) {
    space.messages.say("graphs need an NVIDIA GPU; these filters run on the CPU");
    return;
  }
  Settings settings = space.player.settings();
  settings.mode = settings.mode == Mode::graph ? Mode::stream : Mode::graph;
  space.player.apply(settings);
}

void toggle_compare(Workspace& space) {
  end_marking(space);
  space.player.set_comparing(!space.player.comparing());
  space.view.ab = false;
}

void toggle_scopes(Workspace& space) {
  space.preferences.show_scopes = !space.preferences.show_scopes;
  space.view.ab = false;
}

void toggle_ab_view(Workspace& space) { space.view.ab = !space.view.ab; }

void toggle_filters(Workspace& space) {
  bool& shown = space.window.fullscreen() ? space.view.fullscreen_filters : space.preferences.show_filters;
  shown = !shown;
}

void toggle_fullscreen(Workspace& space) { space.window.set_fullscreen(!space.window.fullscreen()); }
void toggle_keys_sheet(Workspace& space) { space.view.keys = !space.view.keys; }

void save_still(Workspace& space) { space.outputs.save_still(fresh_file(media_folder("Pictures"), ".png")); }

void toggle_recording(Workspace& space) {
  if (space.outputs.recorded()) {
    space.outputs.stop_recording();
    return;
  }
  const EncoderOptions& encoder = space.options.job.encoder;
  space.outputs.start_recording(fresh_file(media_folder("Videos"), encoder.codec.empty() ? ".mp4" : ".mkv"),
                                encoder);
}

void export_file(Workspace& space) {
  if (space.outputs.exported()) throw Error(Fault::usage, "an export is already running");
  if (!plays_a_file(space))
    throw Error(Fault::usage, "only a file can be exported; press R to record this video");
  const auto start = [](Workspace& then, const std::string& name) {
    ConvertJob job = current_job(then, name);
    job.encoder.overwrite = true;  // The dialog has asked.
    then.outputs.start_export(job);
  };
  space.view.dialog =
      FileDialog::to_save("Export the whole file", input_folder(space) / output_name(space), start);
}

void export_ab_results(Workspace& space) {
  const auto write = [report = space.ab_of_subject.report](Workspace& then, const std::string& name) {
    replace_file(name, to_json(*report));
    then.messages.confirm("saved " + name);
  };
  if (space.ab_of_subject.report)
    space.view.dialog =
        FileDialog::to_save("Export the results", input_folder(space) / "reelay-ab.json", write);
}

}  // namespace reelay::ui::actions

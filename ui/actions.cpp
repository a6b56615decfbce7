#include "ui/actions.hpp"

#include <algorithm>
#include <filesystem>

#include "base/url_secrets.hpp"
#include "ui/model/user_files.hpp"

namespace reelay::ui::actions {
namespace {

void open_one_file(Workspace& space, const std::string& path) { open_files(space, {path}); }

/// Of the frame that the keys before have asked for. Nothing while that is on its way.
std::optional<FrameTime> current_frame(Workspace& space) {
  if (!plays_a_file(space)) throw Error(Fault::usage, "in and out points are for a file");
  const Transport& transport = space.player.transport();
  if (!transport.status().settled && !space.player.failure()) return std::nullopt;
  const std::vector<Frame> frames = transport.recent_frames();
  if (frames.empty()) throw Error(Fault::usage, "there is no frame yet to set a point at");
  return frames.back().time;
}

}  // namespace

bool plays_a_file(const Workspace& space) {
  std::error_code error;
  const InputName& name = space.player.input().name;
  return name.sequence() || std::filesystem::is_regular_file(name.path(), error);
}

std::filesystem::path input_folder(const Workspace& space) {
  if (!plays_a_file(space)) return media_folder("Videos");
  return std::filesystem::absolute(space.player.input().name.path()).parent_path();
}

ReaderOptions options_for_another_input(const Workspace& space) {
  ReaderOptions options = space.options.job.reader;
  options.start = 0;
  options.duration.reset();
  options.tracks = {};
  options.camera = {};
  return options;
}

void open_input(Workspace& space, const std::string& name) {
  if (lacks_secrets(name)) {
    space.view.dialog = FileDialog::to_complete(name, input_folder(space), open_one_file);
  } else {
    open_camera(space, name, {});
  }
}

void open_camera(Workspace& space, const std::string& path, const CameraRequest& mode) {
  if (InputName(path).is(InputName::Kind::camera) && space.player.settings().pictures.contains(path))
    throw Error(Fault::usage, path + " is in use by a filter; remove or bypass that first");
  ReaderOptions options = options_for_another_input(space);
  options.camera.mode = mode;
  space.player.open({InputName(path), options});
}

void open_files(Workspace& space, std::vector<std::string> paths) {
  std::erase_if(paths, [&](const std::string& path) {
    bool is_for_filters = true;
    space.messages.attempt([&] { is_for_filters = use_filter_file(space, path); });
    return is_for_filters;
  });
  if (paths.empty()) return;
  if (paths.size() == 1 || space.view.shows_stand_in) open_input(space, paths[0]);
  if (paths.size() == 1) return;
  drop_demo_filters(space);
  space.view.dropped_files = paths;
  open_export_sheet(space, std::move(paths));
}

void choose_file(Workspace& space) {
  space.view.dialog = FileDialog::to_open("Open a file or a URL", input_folder(space), open_one_file);
}

void choose_microphone(Workspace& space, const std::string& name) {
  space.outputs.listen_to(name);
  space.microphone = space.preferences.microphone = name;
}

void toggle_pause(Workspace& space) {
  Transport& transport = space.player.transport();
  transport.set_paused(!transport.status().paused);
}

void step_on(Workspace& space) { space.player.transport().step_on(); }
void step_back(Workspace& space) { space.player.transport().step_back(); }

void set_in_point(Workspace& space) {
  const std::optional<FrameTime> frame = current_frame(space);
  frame ? space.view.range.begin_at(*frame) : space.later(set_in_point);
}

void set_out_point(Workspace& space) {
  const std::optional<FrameTime> frame = current_frame(space);
  frame ? space.view.range.end_at(*frame, space.status.feed.frame_rate) : space.later(set_out_point);
}

void clear_points(Workspace& space) { space.view.range = {}; }
void toggle_loop(Workspace& space) { space.preferences.loop = !space.preferences.loop; }
void toggle_mute(Workspace& space) { space.preferences.muted = !space.preferences.muted; }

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
  space.view.comparing = !space.view.comparing;
  space.view.marking.reset();
  space.view.ab = false;
}

void toggle_scopes(Workspace& space) {
  space.preferences.show_scopes = !space.preferences.show_scopes;
  space.view.ab = false;
}

void toggle_statistics(Workspace& space) {
  space.preferences.show_statistics = !space.preferences.show_statistics;
}

void toggle_ab_view(Workspace& space) {
  space.view.ab = !space.view.ab;
  space.view.marking.reset();
}

void toggle_filters(Workspace& space) {
  bool& shown = space.window.fullscreen() ? space.view.fullscreen_filters : space.preferences.show_filters;
  shown = !shown;
}

void toggle_fullscreen(Workspace& space) { space.window.set_fullscreen(!space.window.fullscreen()); }

void toggle_keys_sheet(Workspace& space) {
  space.view.sheet = std::holds_alternative<KeysSheet>(space.view.sheet) ? Sheet() : KeysSheet();
}

void quit(Workspace& space) {
  if (space.outputs.recorded() || space.outputs.streamed() || !space.exports.jobs().empty()) {
    space.view.dialog.reset();
    space.view.sheet = QuitSheet();
    space.window.show();
  } else {
    space.view.quits = true;
  }
}

}  // namespace reelay::ui::actions

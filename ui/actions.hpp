#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ui/workspace.hpp"

/// What buttons, menus and keys do. Each may throw, and the cause then becomes a message.
namespace reelay::ui::actions {

// Inputs, playing and the view: actions.cpp.

bool plays_a_file(const Workspace& space);
/// Where dialogs begin.
std::filesystem::path input_folder(const Workspace& space);
/// The options of the command line, less those that were about its own input.
ReaderOptions options_for_another_input(const Workspace& space);

void open_input(Workspace& space, const std::string& name);
void open_camera(Workspace& space, const std::string& path, const CameraRequest& mode);
/// A preset, a LUT or subtitles become filters. One video is played, and several are offered for export.
void open_files(Workspace& space, std::vector<std::string> paths);
void choose_file(Workspace& space);
/// Empty for none.
void choose_microphone(Workspace& space, const std::string& name);

void toggle_pause(Workspace& space);
void step_on(Workspace& space);
void step_back(Workspace& space);
void set_in_point(Workspace& space);
void set_out_point(Workspace& space);
void clear_points(Workspace& space);
void toggle_loop(Workspace& space);
void toggle_mute(Workspace& space);
void toggle_graphs(Workspace& space);

void toggle_compare(Workspace& space);
void toggle_scopes(Workspace& space);
void toggle_statistics(Workspace& space);
void toggle_ab_view(Workspace& space);
void toggle_filters(Workspace& space);
void toggle_fullscreen(Workspace& space);
void toggle_keys_sheet(Workspace& space);
/// Asks first while an export, a recording or a stream runs.
void quit(Workspace& space);

// The filters: edit_actions.cpp.

/// Changes what runs, and not the history.
void run_chain(Workspace& space, Chain chain);
/// One change of the current gesture. A chain that cannot apply is refused. Redactions stay on what they
/// hide.
void edit(Workspace& space, Draft draft);
void replace_step(Workspace& space, int slot_id, const Step& step);
/// At the end of the chain, and with its handles or its file dialog open.
void add_filter(Workspace& space, const FilterDescriptor& filter);
/// False unless it is a preset, a LUT or subtitles.
bool use_filter_file(Workspace& space, const std::string& path);
void lay_camera_over(Workspace& space, const std::string& path);
void drop_demo_filters(Workspace& space);
/// Shows the filter's handles, or lets its parameter `color` be picked; or ends that.
void toggle_marking(Workspace& space, int slot_id, std::optional<std::size_t> color = {});
/// Moves the marked box, or with `edges` pulls those. `offset` is in pixels of the filter's picture.
void drag_marked(Workspace& space, Point edges, Vec offset);
/// Shrinks the marked box to the shape that has been chosen.
void reshape_marked(Workspace& space);
/// Gives the marked parameter the colour at that place, in shares of the picture that its filter gets.
void pick_color(Workspace& space, Vec spot);
/// For a parameter that names a file.
void choose_filter_file(Workspace& space, int slot_id, std::size_t parameter);
void undo(Workspace& space);
void redo(Workspace& space);
void use_preset(Workspace& space, const std::string& path);
void choose_preset(Workspace& space);
void save_as_preset(Workspace& space);

// The outputs: output_actions.cpp.

void save_still(Workspace& space);
void toggle_recording(Workspace& space);
void start_virtual_camera(Workspace& space, const std::string& device);
void open_live_sheet(Workspace& space);
/// To the workspace's stream address.
void go_live(Workspace& space);

/// Of the chosen format.
std::string export_extension(const Workspace& space);
/// What the sheet would queue as it stands.
std::vector<ConvertJob> export_jobs(const Workspace& space, const ExportSheet& sheet);
/// For the file that plays, unless there are `files`.
void open_export_sheet(Workspace& space, std::vector<std::string> files);
inline void export_file(Workspace& space) { open_export_sheet(space, {}); }
/// Queues the open sheet's jobs and closes it, or has it say what stands in the way.
void queue_exports(Workspace& space);
void copy_convert_line(Workspace& space);
void export_ab_results(Workspace& space);

}  // namespace reelay::ui::actions

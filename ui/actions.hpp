#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ui/workspace.hpp"

/// What buttons, menus and keys do. Each may throw, and the cause then becomes a message.
namespace reelay::ui::actions {

void open_input(Workspace& space, const std::string& name);
void open_camera(Workspace& space, const std::string& path, const CameraRequest& mode);
/// A preset is loaded, and anything else is played.
void open_file(Workspace& space, const std::string& path);
void choose_file(Workspace& space);

void toggle_pause(Workspace& space);
void step_on(Workspace& space);
void step_back(Workspace& space);
void toggle_loop(Workspace& space);
void toggle_mute(Workspace& space);

/// One change of the current gesture. A chain that cannot apply is refused.
void edit(Workspace& space, const Draft& draft);
void replace_step(Workspace& space, int slot_id, const Step& step);
/// Lets the mouse draw the filter's rectangle, or ends that. Outputs are not affected until it is drawn.
void toggle_marking(Workspace& space, int slot_id);
void end_marking(Workspace& space);
/// For a parameter that names a file.
void choose_filter_file(Workspace& space, int slot_id, std::size_t parameter);
void undo(Workspace& space);
void redo(Workspace& space);
void use_preset(Workspace& space, const std::string& name_or_file);
void choose_preset(Workspace& space);
void save_as_preset(Workspace& space);
void copy_convert_line(Workspace& space);
void toggle_graphs(Workspace& space);

void toggle_compare(Workspace& space);
void toggle_scopes(Workspace& space);
void toggle_ab_view(Workspace& space);
void toggle_filters(Workspace& space);
void toggle_fullscreen(Workspace& space);
void toggle_keys_sheet(Workspace& space);

void save_still(Workspace& space);
void toggle_recording(Workspace& space);
void export_file(Workspace& space);
void export_ab_results(Workspace& space);

}  // namespace reelay::ui::actions

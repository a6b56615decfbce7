#pragma once

#include <span>

#include "ui/widgets/containers.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/workspace.hpp"

/// The parts of the window, a file for each. They keep no state: they draw the workspace, and leave actions.
namespace reelay::ui {

/// Lays out and draws all the others.
void draw_panels(Workspace& space, std::span<const Message> messages);

void draw_top_bar(Workspace& space, const Box& box);
/// Within the top bar: the button that names the input, and its menu. `row` loses what they take.
void flow_source_menu(Workspace& space, Box& row);
void draw_transport_bar(Workspace& space, const Box& box);
void draw_filter_panel(Workspace& space, const Box& box);
void draw_stage(Workspace& space, const Box& box);
/// Outlines the redaction, overlay or text under the mouse, and marks it at a press. True if there is one.
/// `touch` is the stage's, and `place` the picture's.
bool offer_handles(Workspace& space, const Touch& touch, const Box& place);
/// Of the marked filter. Returns a hint for the user.
std::string draw_handles(Workspace& space, const Touch& touch, const Box& place);
/// Within the top bar, while a filter is marked.
void flow_marking_tools(Workspace& space, Box& row);
void draw_scopes(Workspace& space, const Box& box);
/// At the top left of `area`. Returns where it is.
Box draw_overlay(Workspace& space, const Box& area);
void draw_stream_figures(const StreamFigures& stream, const Box& area);
void draw_ab_view(Workspace& space, const Box& box);
void draw_welcome(Workspace& space, const Box& area);
/// In the middle of `area`, while the chain waits for a model.
void draw_model_offer(Workspace& space, const Box& area);
/// The button that downloads them, or its progress.
void draw_download_row(Workspace& space, Box row, const std::vector<const ModelFile*>& models);
/// Messages and the queue of exports, from the bottom of `area` up.
void draw_toasts(Workspace& space, const Box& area, std::span<const Message> messages);

// Each returns false once it is done with.
bool draw_sheet(Workspace& space, KeysSheet& sheet);
bool draw_sheet(Workspace& space, QuitSheet& sheet);
bool draw_sheet(Workspace& space, ExportSheet& sheet);
bool draw_sheet(Workspace& space, LiveSheet& sheet);

/// A button at the right of `row`, which loses its width.
void right_button(Workspace& space, Box& row, const char* id, const Button& spec, Workspace::Action action);
void left_button(Workspace& space, Box& row, const char* id, const Button& spec, Workspace::Action action);
/// "Exporting", a bar and its percentage.
void draw_percent_bar(Box row, std::string_view activity, double share);

}  // namespace reelay::ui

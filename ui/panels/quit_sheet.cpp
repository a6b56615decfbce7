#include <fmt/core.h>

#include "ui/panels/panels.hpp"

namespace reelay::ui {

bool draw_sheet(Workspace& space, QuitSheet& sheet) {
  std::string losses;
  if (space.outputs.streamed()) losses += "The stream will end.\n";
  if (space.outputs.recorded()) losses += "The recording will end, and is kept.\n";
  if (const std::size_t count = space.exports.jobs().size(); count > 0)
    losses += count == 1 ? "The export will be cancelled.\n"
                         : fmt::format("{} exports will be cancelled.\n", count);
  if (losses.empty()) losses = "Nothing runs any more.\n";
  losses.pop_back();

  Dialog dialog("quit", "Quit Reelay?", {420_dp, 130_dp + paragraph_size(losses, 380_dp).y});
  Box footer = dialog.body.cut_bottom(34_dp);
  flow_paragraph(dialog.body, losses);
  if (std::exchange(sheet.focus, false)) focus::take(/*shown=*/true);
  const Answer answer = draw_answers(footer, {.label = "Quit"}, "", "Keep running");
  if (answer == Answer::accepted) space.later([](Workspace& then) { then.view.quits = true; });
  return !dialog.close_clicked && answer == Answer::none;
}

}  // namespace reelay::ui

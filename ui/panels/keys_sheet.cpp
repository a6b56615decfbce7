#include <algorithm>

#include "ui/panels/panels.hpp"
#include "ui/shortcuts.hpp"

namespace reelay::ui {
namespace {

void draw_shortcut_group(const ShortcutGroup& group, Box column) {
  draw_text(column.cut_top(30_dp), group.title, {Font::strong, palette::accent});
  for (const Shortcut& shortcut : group.shortcuts) {
    Box row = column.cut_top(28_dp);
    Box keys = row.cut_left(100_dp, 6_dp);
    for (const Shortcut::Key& key : shortcut.keys)
      if (key.listed) flow_key_cap(keys, key.name);
    draw_text(row, shortcut.help, caption);
  }
}

}  // namespace

void draw_keys_sheet(Workspace& space) {
  Dialog dialog("keys", "Keys", {880_dp, 400_dp});
  if (dialog.close_clicked) space.view.keys = false;
  draw_text(dialog.body.cut_bottom(22_dp, 6_dp),
            "The wheel zooms, a drag pans, and a double click fills the screen. Drop a video or a preset to "
            "open it.",
            caption);
  const std::size_t columns =
      std::max<std::size_t>(static_cast<std::size_t>(dialog.body.width() / 260_dp), 1);
  Scroller sheet("groups", dialog.body);
  Box row;
  std::size_t number = 0;
  for (const ShortcutGroup& group : shortcut_groups()) {
    const std::size_t left = columns - number++ % columns;
    if (left == columns) row = sheet.row(30_dp + 28_dp * static_cast<float>(group.shortcuts.size()), 10_dp);
    draw_shortcut_group(group, row.cut_left(row.width() / static_cast<float>(left)));
  }
}

}  // namespace reelay::ui

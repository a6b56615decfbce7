#include <algorithm>

#include "ui/panels/panels.hpp"
#include "ui/shortcuts.hpp"

namespace reelay::ui {
namespace {

float keys_width() { return text_width("Ctrl+Shift+Z", Font::small) + 26_dp; }
float least_column_width() {
  return keys_width() + text_width("Histogram and waveform", Font::small) + 20_dp;
}

void draw_shortcut_group(const ShortcutGroup& group, Box column) {
  draw_text(column.cut_top(30_dp), group.title, {Font::strong, palette::accent});
  for (const Shortcut& shortcut : group.shortcuts) {
    Box row = column.cut_top(28_dp);
    Box keys = row.cut_left(keys_width(), 4_dp);
    for (const Shortcut::Key& key : shortcut.keys)
      if (key.listed) flow_key_cap(keys, key.name);
    draw_text(row, shortcut.help, caption);
  }
}

}  // namespace

bool draw_sheet(Workspace& /*space*/, KeysSheet& /*sheet*/) {
  Dialog dialog("keys", "Keys", {1180_dp, 468_dp});
  const bool is_wide = dialog.body.width() >= 4 * least_column_width();
  const std::size_t columns = is_wide ? 4 : dialog.body.width() >= 2 * least_column_width() ? 2 : 1;
  Scroller sheet("groups", dialog.body);
  sheet.scroll_by_keys();
  std::size_t lines = 0;
  for (const ShortcutGroup& group : shortcut_groups()) lines = std::max(lines, group.shortcuts.size());
  Box row;
  std::size_t number = 0;
  for (const ShortcutGroup& group : shortcut_groups()) {
    const std::size_t left = columns - number++ % columns;
    if (left == columns) row = sheet.row(30_dp + 28_dp * static_cast<float>(lines), 6_dp);
    draw_shortcut_group(group, row.cut_left(row.width() / static_cast<float>(left)));
  }
  sheet.paragraph(
      "The wheel zooms, a drag pans, and a double click fills the screen. Drop a video to play it, "
      "several to export them, and a preset, a LUT or subtitles to use them.",
      caption);
  return !dialog.close_clicked;
}

}  // namespace reelay::ui

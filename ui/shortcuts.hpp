#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reelay::ui {

class Workspace;

/// One row of the table that drives both the keyboard and the keys sheet.
struct Shortcut {
  struct Key {
    std::string_view name;
    void (*action)(Workspace&);
    bool listed = true;  ///< False for a second way to do the same.
  };

  std::string_view help;
  std::vector<Key> keys;
};

struct ShortcutGroup {
  std::string_view title;
  std::vector<Shortcut> shortcuts;
};

std::span<const ShortcutGroup> shortcut_groups();
/// Runs the key's action, if it has one and is not being typed into a field.
void press(Workspace& space, const std::string& key);

}  // namespace reelay::ui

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
    void (*action)(Workspace&) = nullptr;  ///< Null for one that is only listed here.
    bool listed = true;                    ///< False for a second way to do the same.
  };

  std::string_view help;
  std::vector<Key> keys;
};

struct ShortcutGroup {
  std::string_view title;
  std::vector<Shortcut> shortcuts;
};

std::span<const ShortcutGroup> shortcut_groups();
/// Whether the key is for the field that is being typed into.
bool is_typed(const std::string& key);
/// Gives the key to the control that has the focus, or else to the handles, or else runs its action.
void press(Workspace& space, const std::string& key);

}  // namespace reelay::ui

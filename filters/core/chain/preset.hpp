#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "filters/core/chain/chain.hpp"

namespace reelay {

inline constexpr std::size_t max_preset_bytes = std::size_t{1} << 20;
inline constexpr std::string_view preset_extension = ".preset";

/// Reads a preset file's bytes: chain text, one filter a line, in UTF-8, UTF-16 or UTF-32.
/// Throws a usage error that names the line. Files that it names are first looked for in `folder`.
Chain parse_preset(std::string_view bytes, const std::string& folder = {}, const Notify& notify = {});
std::string to_preset_text(const Chain& chain);

/// A preset that can be loaded by its name.
struct PresetEntry {
  std::string name;
  std::string path;
  bool shipped = false;  ///< It came with Reelay, and is not the user's own.
};

/// Sorted by name. A preset of the user's hides a shipped one of the same name.
std::vector<PresetEntry> list_presets();
/// Takes a file if there is one at that path, else a name from `list_presets`. Throws a usage error.
Chain load_preset(const std::string& name_or_file, const Notify& notify = {});

/// The file in the user's XDG folder that `load_preset(name)` would find, whether it exists or not.
/// Throws a usage error if `name` cannot be a file's name.
std::string user_preset_path(std::string_view name);
/// Creates missing folders, and replaces the file in one step: a failure leaves the old one whole.
void save_preset(const std::string& path, const Chain& chain);

}  // namespace reelay

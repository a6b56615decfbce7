#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// Where the window keeps and finds files.
namespace reelay::ui {

/// Under XDG_STATE_HOME. Empty if the user has no home.
std::string preferences_path();
/// The desktop's folder for "Videos" or "Pictures" if there is one, else the working folder.
std::filesystem::path media_folder(std::string_view kind);
/// A name such as reelay-20250131-174502.png that is not taken.
std::string fresh_file(const std::filesystem::path& folder, std::string_view extension);
/// What was typed into a file dialog, as a whole path: `~` is the home, and a relative name is in `folder`.
std::filesystem::path typed_path(const std::filesystem::path& folder, const std::string& text);

struct FolderEntry {
  std::string name;
  bool is_folder = false;
  std::uintmax_t bytes = 0;
};

/// Folders first, then by name; no hidden files. Throws an input error if the folder cannot be read.
std::vector<FolderEntry> list_folder(const std::filesystem::path& folder);

}  // namespace reelay::ui

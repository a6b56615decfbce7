#include "ui/model/user_files.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/user_folders.hpp"

namespace reelay::ui {
namespace {

namespace fs = std::filesystem;

/// From lines such as XDG_VIDEOS_DIR="$HOME/Filme".
fs::path named_user_folder(std::string_view kind) {
  const std::string key = fmt::format("xdg_{}_dir=\"", lower_case(kind));
  std::ifstream file(xdg_folder("XDG_CONFIG_HOME", ".config") / "user-dirs.dirs");
  for (std::string line; std::getline(file, line);) {
    if (!lower_case(line).starts_with(key)) continue;
    const std::string value = line.substr(key.size(), line.rfind('"') - key.size());
    constexpr std::string_view home = "$HOME/";
    return value.starts_with(home) ? home_folder() / value.substr(home.size()) : fs::path(value);
  }
  return home_folder() / kind;
}

}  // namespace

std::string preferences_path() {
  const fs::path state = xdg_folder("XDG_STATE_HOME", ".local/state");
  return state.empty() ? "" : state / "reelay/window.json";
}

fs::path media_folder(std::string_view kind) {
  std::error_code error;
  const fs::path folder = named_user_folder(kind);
  return fs::is_directory(folder, error) ? folder : fs::current_path(error);
}

std::string fresh_file(const fs::path& folder, std::string_view extension) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  const std::string stamp = fmt::format("{:%Y%m%d-%H%M%S}", *localtime_r(&now, &local));
  static std::set<fs::path> given;  // A file that is still being written does not have its name yet.
  fs::path path = folder / fmt::format("reelay-{}{}", stamp, extension);
  std::error_code error;
  for (int number = 2; fs::exists(path, error) || !given.insert(path).second; ++number)
    path = folder / fmt::format("reelay-{}-{}{}", stamp, number, extension);
  return path;
}

fs::path typed_path(const fs::path& folder, const std::string& text) {
  if (text == "~") return home_folder();
  return (text.starts_with("~/") ? home_folder() / text.substr(2) : folder / text).lexically_normal();
}

std::vector<FolderEntry> list_folder(const fs::path& folder) {
  std::vector<FolderEntry> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder, error); !error && file != fs::directory_iterator();
       file.increment(error)) {
    std::error_code gone;
    FolderEntry entry{.name = file->path().filename(), .is_folder = file->is_directory(gone)};
    if (file->is_regular_file(gone)) entry.bytes = file->file_size(gone);
    if (!entry.name.starts_with('.')) entries.push_back(std::move(entry));
  }
  if (error) throw Error(Fault::input, fmt::format("cannot read {}: {}", folder.string(), error.message()));
  std::ranges::sort(entries, {}, [](const FolderEntry& entry) {
    return std::pair(!entry.is_folder, lower_case(entry.name));
  });
  return entries;
}

}  // namespace reelay::ui

#include "filters/core/chain/preset.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "base/user_folders.hpp"
#include "base/whole_file.hpp"
#include "filters/core/chain/step_files.hpp"

namespace reelay {
namespace {

/// Empty if the user has no home.
std::filesystem::path user_preset_folder() {
  const std::filesystem::path config = xdg_folder("XDG_CONFIG_HOME", ".config");
  return config.empty() ? config : config / "reelay/presets";
}

/// Adds the folder's presets, except those whose names are taken.
void add_presets(std::vector<PresetEntry>& presets, const std::filesystem::path& folder, bool shipped) {
  std::error_code missing;
  for (const auto& file : std::filesystem::directory_iterator(folder, missing)) {
    const std::string name = file.path().stem();
    if (lower_case(file.path().extension().string()) != preset_extension) continue;
    if (std::ranges::count(presets, name, &PresetEntry::name) == 0)
      presets.push_back({name, file.path(), shipped});
  }
}

/// Of the shared library that this code is in, or else of the program.
std::filesystem::path own_folder() {
  Dl_info found{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_folder), &found, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool is_shared = object != nullptr && object->l_name[0] != '\0';
  std::error_code unknown;
  return std::filesystem::weakly_canonical(is_shared ? object->l_name : "/proc/self/exe", unknown)
      .parent_path();
}

std::string find_preset(const std::string& name_or_file) {
  std::error_code missing;
  const bool is_path = name_or_file.find('/') != std::string::npos;
  if (is_path || std::filesystem::is_regular_file(name_or_file, missing)) return name_or_file;

  const std::vector<PresetEntry> presets = list_presets();
  auto found = std::ranges::find(presets, name_or_file, &PresetEntry::name);
  if (found == presets.end()) {
    found = std::ranges::find(presets, lower_case(name_or_file),
                              [](const PresetEntry& preset) { return lower_case(preset.name); });
  }
  if (found != presets.end()) return found->path;

  std::vector<std::string_view> names(presets.size());
  std::ranges::transform(presets, names.begin(), &PresetEntry::name);
  throw Error(Fault::usage,
              fmt::format("no preset or file is called {}; {}", excerpt(name_or_file),
                          names.empty() ? "no presets are installed" : suggestion(name_or_file, names)));
}

}  // namespace

Chain parse_preset(std::string_view bytes, const std::string& folder, const Notify& notify) {
  Chain chain;
  int number = 0;
  for (const std::string& line : text_lines(bytes)) {
    ++number;
    try {
      for (Step& step : parse_chain(line, {.has_comments = true, .folder = folder, .notify = notify})) {
        if (!folder.empty()) find_files_in(folder, step);
        append(chain, std::move(step));
      }
    } catch (const Error& error) {
      throw Error(Fault::usage, fmt::format("line {}: {}", number, error.what()));
    }
  }
  return chain;
}

std::string to_preset_text(const Chain& chain) {
  std::string text;
  for (const Step& step : chain) text += to_string(step) + '\n';
  return text;
}

std::vector<PresetEntry> list_presets() {
  const std::filesystem::path own = own_folder();
  std::vector<PresetEntry> presets;
  add_presets(presets, user_preset_folder(), false);
  // An installed tree, whose library may be in lib/ARCHITECTURE; then a build tree or the Python package.
  add_presets(presets, own.parent_path() / "share/reelay/presets", true);
  if (own.parent_path().filename() == "lib")
    add_presets(presets, own.parent_path().parent_path() / "share/reelay/presets", true);
  add_presets(presets, own / "presets", true);
  std::ranges::sort(presets, {}, &PresetEntry::name);
  return presets;
}

Chain load_preset(const std::string& name_or_file, const Notify& notify) {
  const std::string path = find_preset(name_or_file);
  try {
    std::error_code unknown;
    return parse_preset(read_small_file(path, max_preset_bytes),
                        std::filesystem::absolute(path, unknown).parent_path(), notify);
  } catch (const Error& error) {
    throw Error(Fault::usage, fmt::format("preset '{}': {}", printable(path), error.what()));
  }
}

std::string user_preset_path(std::string_view name) {
  if (name.empty() || name.find('/') != std::string_view::npos || printable(name) != name) {
    throw Error(Fault::usage, excerpt(name) + " cannot name a preset; use text without '/'");
  }
  const std::filesystem::path folder = user_preset_folder();
  if (folder.empty()) throw Error(Fault::runtime, "presets have no folder, since HOME is not set");
  return folder / fmt::format("{}{}", name, preset_extension);
}

void save_preset(const std::string& path, const Chain& chain) { replace_file(path, to_preset_text(chain)); }

}  // namespace reelay

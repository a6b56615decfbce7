#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

/// What each dialog holds while it is open.
namespace reelay::ui {

struct KeysSheet {};

struct QuitSheet {
  bool focus = true;
};

struct ExportSheet {
  /// That were dropped together. Without any, the one that plays is exported.
  std::vector<std::string> files;
  std::filesystem::path folder;  ///< Of a name that is relative.
  std::string name;              ///< As typed: of the output, or of the folder for several.
  std::string name_to_replace;   ///< The user has been told that it exists.
  std::string warning;
  bool focus = true;
};

struct LiveSheet {
  std::string warning;
  bool focus = true;
};

using Sheet = std::variant<std::monostate, KeysSheet, QuitSheet, ExportSheet, LiveSheet>;

/// Where to go live. It lasts for one run, as it holds secrets.
struct StreamAddress {
  std::string url;
  std::string key;
  bool needs_key = false;  ///< The last run's had one.
};

}  // namespace reelay::ui

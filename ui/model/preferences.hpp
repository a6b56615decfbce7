#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "filters/core/picture/geometry.hpp"
#include "ui/model/export_choices.hpp"

namespace reelay::ui {

/// What was on the screen, for plain `reelay` to go on from. URLs are without their secrets.
struct Session {
  std::vector<std::string> inputs;  ///< None for the demo picture.
  std::string camera_mode;
  std::string filters;  ///< As a preset.
  bool operator==(const Session&) const = default;
};

/// What the window remembers. Lengths are in pixels of a 96 dpi screen.
struct Preferences {
  static constexpr Size least_window{640, 400};
  static constexpr int least_panel_width = 280;
  static constexpr int most_panel_width = 560;
  static constexpr std::size_t most_recent_files = 10;

  /// Puts the file first.
  void remember(const std::string& path_or_url);
  bool operator==(const Preferences&) const = default;

  Size window{1280, 720};
  int panel_width = 320;
  bool show_filters = true;
  bool show_scopes = false;
  bool loop = false;
  bool muted = false;
  int volume = 100;  ///< Per cent.
  std::vector<std::string> recent_files;
  bool show_statistics = true;

  std::optional<Session> session;
  std::string microphone;      ///< Empty for none.
  std::string virtual_camera;  ///< The device that was last sent to.
  std::string stream_url;      ///< Without its secrets.
  int stream_kilobits = 0;     ///< A second; 0 follows the picture's size.
  ExportChoices export_choices;
};

std::string to_text(const Preferences& preferences);

struct ParsedPreferences {
  Preferences preferences;
  bool from_newer_version = false;
};

/// Nothing if the text is no settings file at all. A missing or wrong value gets its default, or the nearest
/// valid one.
std::optional<ParsedPreferences> parse_preferences(std::string_view text);

/// The settings on disk. A failure to read or write them is told to `notify`, and stops nothing.
class PreferencesFile {
 public:
  PreferencesFile(std::string path, Notify notify) : path_(std::move(path)), notify_(std::move(notify)) {}

  /// A damaged file is set aside as NAME.damaged.
  Preferences load();
  /// Leaves the file of a newer version alone.
  void save(const Preferences& preferences) const;

 private:
  std::string path_;
  Notify notify_;
  bool writable_ = true;
};

}  // namespace reelay::ui

#include "ui/model/preferences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/text.hpp"
#include "base/text_file.hpp"
#include "base/url_secrets.hpp"
#include "base/whole_file.hpp"

namespace reelay::ui {
namespace {

constexpr int settings_version = 1;
constexpr std::size_t most_settings_bytes = 1 << 20;

/// File names are bytes, while JSON holds only UTF-8.
std::string percent_encoded(std::string_view path) {
  std::string text;
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    text += byte >= 0x80 || c == '%' ? fmt::format("%{:02X}", byte) : std::string(1, c);
  }
  return text;
}

void read_setting(const nlohmann::json& root, const char* key, bool& value) {
  if (const auto found = root.find(key); found != root.end() && found->is_boolean())
    value = found->get<bool>();
}

void read_setting(const nlohmann::json& root, const char* key, int& value, int least, int most) {
  if (const auto found = root.find(key); found != root.end() && found->is_number())
    value = static_cast<int>(std::clamp<double>(found->get<double>(), least, most));
}

void read_setting(const nlohmann::json& root, const char* key, std::string& value) {
  if (const auto found = root.find(key); found != root.end() && found->is_string())
    value = percent_decoded(found->get_ref<const std::string&>());
}

void read_setting(const nlohmann::json& root, const char* key, std::vector<std::string>& values) {
  const auto list = root.find(key);
  if (list == root.end() || !list->is_array()) return;
  for (const nlohmann::json& value : *list)
    if (value.is_string()) values.push_back(percent_decoded(value.get_ref<const std::string&>()));
}

nlohmann::json list_json(const std::vector<std::string>& values) {
  nlohmann::json list = nlohmann::json::array();
  for (const std::string& value : values) list.push_back(percent_encoded(value));
  return list;
}

void read_session(const nlohmann::json& root, Preferences& preferences) {
  const auto found = root.find("session");
  if (found == root.end() || !found->is_object()) return;
  Session& session = preferences.session.emplace();
  read_setting(*found, "inputs", session.inputs);
  read_setting(*found, "camera_mode", session.camera_mode);
  read_setting(*found, "filters", session.filters);
}

void read_outputs(const nlohmann::json& root, Preferences& preferences) {
  read_setting(root, "microphone", preferences.microphone);
  read_setting(root, "virtual_camera", preferences.virtual_camera);
  read_setting(root, "stream_url", preferences.stream_url);
  read_setting(root, "stream_kilobits", preferences.stream_kilobits, 0, 100'000);
  const auto last = [](const auto& list) { return static_cast<int>(list.size()) - 1; };
  ExportChoices& choices = preferences.export_choices;
  read_setting(root, "export_format", choices.format, 0, last(export_formats()));
  read_setting(root, "export_quality", choices.quality, 0, last(export_qualities));
  read_setting(root, "export_speed", choices.speed, 0, last(export_speeds));
  read_setting(root, "export_sound", choices.sound, 0, last(export_sounds));
}

void read_recent_files(const nlohmann::json& root, Preferences& preferences) {
  std::vector<std::string> files;
  read_setting(root, "recent_files", files);
  for (const std::string& file : std::views::reverse(files)) preferences.remember(file);
}

}  // namespace

void Preferences::remember(const std::string& path_or_url) {
  const std::string path = masked_url(path_or_url);
  if (path.empty() || path.find('\0') != std::string::npos) return;
  std::erase(recent_files, path);
  recent_files.insert(recent_files.begin(), path);
  recent_files.resize(std::min(recent_files.size(), most_recent_files));
}

std::string to_text(const Preferences& preferences) {
  nlohmann::json root{{"version", settings_version},
                      {"window_width", preferences.window.width},
                      {"window_height", preferences.window.height},
                      {"panel_width", preferences.panel_width},
                      {"show_filters", preferences.show_filters},
                      {"show_scopes", preferences.show_scopes},
                      {"loop", preferences.loop},
                      {"muted", preferences.muted},
                      {"volume", preferences.volume},
                      {"recent_files", list_json(preferences.recent_files)},
                      {"show_statistics", preferences.show_statistics},
                      {"microphone", percent_encoded(preferences.microphone)},
                      {"virtual_camera", percent_encoded(preferences.virtual_camera)},
                      {"stream_url", percent_encoded(preferences.stream_url)},
                      {"stream_kilobits", preferences.stream_kilobits},
                      {"export_format", preferences.export_choices.format},
                      {"export_quality", preferences.export_choices.quality},
                      {"export_speed", preferences.export_choices.speed},
                      {"export_sound", preferences.export_choices.sound}};
  if (const std::optional<Session>& session = preferences.session) {
    root["session"] = {{"inputs", list_json(session->inputs)},
                       {"camera_mode", percent_encoded(session->camera_mode)},
                       {"filters", percent_encoded(session->filters)}};
  }
  return root.dump(2) + "\n";
}

std::optional<ParsedPreferences> parse_preferences(std::string_view text) {
  if (text.size() > most_settings_bytes) return std::nullopt;
  const auto root = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  int version = 0;
  read_setting(root, "version", version, 0, settings_version + 1);
  if (version == 0) return std::nullopt;

  Preferences result;
  read_setting(root, "window_width", result.window.width, Preferences::least_window.width, max_side);
  read_setting(root, "window_height", result.window.height, Preferences::least_window.height, max_side);
  read_setting(root, "panel_width", result.panel_width, Preferences::least_panel_width,
               Preferences::most_panel_width);
  read_setting(root, "show_filters", result.show_filters);
  read_setting(root, "show_scopes", result.show_scopes);
  read_setting(root, "loop", result.loop);
  read_setting(root, "muted", result.muted);
  read_setting(root, "volume", result.volume, 0, 100);
  read_setting(root, "show_statistics", result.show_statistics);
  read_recent_files(root, result);
  read_session(root, result);
  read_outputs(root, result);
  return ParsedPreferences{.preferences = result, .from_newer_version = version > settings_version};
}

Preferences PreferencesFile::load() {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path_, error)) return {};
  std::string text;
  try {
    text = read_small_file(path_, most_settings_bytes);
  } catch (const Error& unreadable) {
    writable_ = false;
    notify_(fmt::format("cannot read the settings in {}: {}; using the defaults", path_, unreadable.what()));
    return {};
  }
  if (const auto parsed = parse_preferences(text)) {
    writable_ = !parsed->from_newer_version;
    return parsed->preferences;
  }
  std::filesystem::rename(path_, path_ + ".damaged", error);
  notify_(fmt::format("the settings in {} were damaged; using the defaults", path_));
  return {};
}

void PreferencesFile::save(const Preferences& preferences) const {
  if (!writable_ || path_.empty()) return;
  try {
    replace_file(path_, to_text(preferences));
  } catch (const Error& error) {
    notify_(error.what());
  }
}

}  // namespace reelay::ui

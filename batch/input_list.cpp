#include "batch/input_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"

namespace reelay {
namespace {

constexpr std::size_t max_list_bytes = std::size_t{256} << 20;

/// Inside double quotes a doubled one stands for itself, as spreadsheets write it.
std::string unquoted_name(std::string_view text) {
  const bool quoted = text.size() >= 2 && text.front() == text.back();
  if (quoted && text.front() == '\'') return std::string(text.substr(1, text.size() - 2));
  if (!quoted || text.front() != '"') return std::string(text);
  std::string name;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    name += text[i];
    if (text[i] == '"' && text[i + 1] == '"') ++i;
  }
  return name;
}

/// The first reading of the name under which a file exists.
std::optional<std::string> existing_name(const std::string& name, const std::filesystem::path& list_folder) {
  std::string forward = name;
  std::ranges::replace(forward, '\\', '/');
  for (const std::filesystem::path& folder : {std::filesystem::path(), list_folder}) {
    for (const std::string& spelling : {name, forward}) {
      std::error_code missing;
      if (std::filesystem::exists(folder / spelling, missing)) return folder / spelling;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> read_input_list(const std::string& path) {
  TextLines lines("");
  try {
    lines = text_lines(read_small_file(path == "-" ? "/dev/stdin" : path, max_list_bytes));
  } catch (const Error& error) {
    throw Error(Fault::usage, fmt::format("list '{}': {}", path, error.what()));
  }
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  std::vector<std::string> names;
  for (const std::string& line : lines) {
    const std::string name = unquoted_name(trimmed(line));
    if (name.empty()) continue;
    std::optional<std::string> found = existing_name(line, folder);
    if (!found && name != line) found = existing_name(name, folder);
    if (found || !trimmed(line).starts_with('#')) names.push_back(found.value_or(name));
  }
  return names;
}

std::string input_list_text(std::span<const std::string> names) {
  std::string text;
  for (const std::string& name : names) {
    text += '"';
    for (const char letter : name) text.append(letter == '"' ? 2 : 1, letter);
    text += "\"\n";
  }
  return text;
}

}  // namespace reelay

#include "ui/model/convert_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace reelay::ui {
namespace {

std::string override_text(const ColorOverride& color) {
  std::string text = color.matrix ? to_string(*color.matrix) : "";
  if (color.matrix && color.range) text += ':';
  if (color.range) text += to_string(*color.range);
  return text;
}

std::string file_word(const std::string& name) {
  return shell_word(name.size() > 1 && name.starts_with('-') ? "./" + name : name);
}

}  // namespace

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return (c < 0x80 && std::isalnum(c) != 0) ||
           std::string_view("+,-./:=@_").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::string convert_line(const ConvertJob& job) {
  std::string line =
      fmt::format("reelay convert {} -o {}", file_word(job.input.text()), file_word(job.output.text()));
  const auto add = [&](std::string_view option, const std::string& value) {
    if (!value.empty()) line += fmt::format(" {} {}", option, shell_word(value));
  };
  add("-f", to_string(job.settings.chain));
  if (!job.settings.fuse) add("--fuse", "off");
  add("--input-color", override_text(job.reader.color));
  add("--camera-mode", to_string(job.reader.camera.mode));
  add("--mic", job.reader.camera.microphone);
  if (job.reader.start > 0) add("--start", fmt::format("{}", job.reader.start));
  if (job.reader.duration) add("--duration", fmt::format("{}", *job.reader.duration));
  return line;
}

}  // namespace reelay::ui

#include "ui/model/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/text.hpp"
#include "base/url_secrets.hpp"
#include "filters/core/picture/slate.hpp"

namespace reelay::ui {
namespace {

std::string three_digits(double value) {
  if (value >= 99.95) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}f}", value, value >= 9.995 ? 1 : 2);
}

}  // namespace

std::string clock_label(double seconds) {
  return clock_text(std::floor(std::clamp(seconds + 1e-6, 0.0, 1e12)));
}

std::string frame_clock_label(double seconds, Ratio frame_rate) {
  return Slate{.rate = frame_rate}.timecode_at(seconds);
}

std::string bit_rate_label(double bits_per_second) {
  return bits_per_second < 999'500 ? fmt::format("{:.0f} kb/s", bits_per_second / 1e3)
                                   : fmt::format("{:.1f} Mb/s", bits_per_second / 1e6);
}

std::string duration_label(double microseconds) {
  return microseconds < 999.5 ? three_digits(microseconds) + " µs"
                              : three_digits(microseconds / 1000) + " ms";
}

std::string count_label(double count) {
  std::string text = fmt::format("{:.0f}", count);
  for (auto place = std::ssize(text) - 3; place > 0; place -= 3) text.insert(place, ",");
  return text;
}

std::string bytes_label(std::uintmax_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size < 1e6) return fmt::format("{:.0f} kB", std::ceil(size / 1e3));
  return size < 1e9 ? fmt::format("{:.1f} MB", size / 1e6) : fmt::format("{:.1f} GB", size / 1e9);
}

std::string size_label(Size size) { return fmt::format("{}×{}", size.width, size.height); }

std::string format_label(const FrameFormat& format) {
  const Size size = format.orientation.transpose ? Size{format.size.height, format.size.width} : format.size;
  std::string label = fmt::format("{} · {}", size_label(size), to_string(format.pixels));
  if (format.pixels.model == Model::yuv) label += " · " + to_string(format.color.matrix);
  return format.color.is_hdr() ? label + " · HDR" : label;
}

std::string input_label(const std::string& path_or_url) {
  return begins_as_url(path_or_url) && !path_or_url.starts_with("file://")
             ? masked_url(path_or_url)
             : std::filesystem::path(path_or_url).filename().string();
}

std::string capitalized(std::string_view text) {
  std::string result(text);
  if (!result.empty() && result[0] >= 'a' && result[0] <= 'z') result[0] += 'A' - 'a';
  return result;
}

std::string sentence(std::string_view message) {
  const std::size_t word_end = message.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  return word_end == message.find(' ') ? capitalized(message) : std::string(message);
}

}  // namespace reelay::ui

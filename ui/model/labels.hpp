#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "filters/core/picture/frame_format.hpp"

/// Values as the window words them.
namespace reelay::ui {

/// For a URL that lacks its secrets.
inline constexpr const char* mask_advice = "write the login or key in place of ***; it is never saved";

/// "1:05", "1:02:03": the seconds that have passed in full.
std::string clock_label(double seconds);
/// "00:01:05:12": the frame within its second comes last.
std::string frame_clock_label(double seconds, Ratio frame_rate);
/// "4.5 Mb/s".
std::string bit_rate_label(double bits_per_second);
/// Three digits and a unit: "6.52 µs", "93.1 µs", "1.25 ms".
std::string duration_label(double microseconds);
/// "11,236".
std::string count_label(double count);
/// "1.4 MB".
std::string bytes_label(std::uintmax_t bytes);
/// "1280×720".
std::string size_label(Size size);
/// "1280×720 · yuv420p · bt709".
std::string format_label(const FrameFormat& format);
/// A file's name without its folder, or a URL without its secrets.
std::string input_label(const std::string& path_or_url);
std::string capitalized(std::string_view text);
/// A message with a capital, unless it begins with something like a file's name.
std::string sentence(std::string_view message);

}  // namespace reelay::ui

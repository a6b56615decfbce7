#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/url_secrets.hpp"

namespace reelay {
namespace {

constexpr std::array<std::string_view, 10> blank_characters{" ",  "\t",     "\r",     "\n",     "\v",
                                                            "\f", "\u00a0", "\u202f", "\u200b", "\ufeff"};

/// The bytes of the first character, or 0 if it is not valid UTF-8 or could steer a terminal.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = (code << 6) | (next & 0x3f);
  }
  // Below these lie overlong forms and the C1 controls.
  constexpr std::array<char32_t, 3> least{0xa0, 0x800, 0x10000};
  const bool valid = code >= least.at(length - 2) && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  const bool reorders_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return valid && !reorders_text ? length : 0;
}

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t typing_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> last(to.size() + 1);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = text.size() + 1; text.size() < before;) {
    before = text.size();
    for (const std::string_view blank : blank_characters) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::optional<double> read_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || stop != text.end() || !std::isfinite(number)) return std::nullopt;
  return number == 0 ? 0 : number;  // Never minus zero.
}

std::optional<double> read_seconds(std::string_view text) {
  constexpr double longest = 1e9;  // Still fits 64 bits in nanoseconds.
  double seconds = 0;
  std::string_view rest = trimmed(text);
  for (int field = 0; field < 3; ++field) {
    const std::size_t colon = rest.find(':');
    const std::optional<double> number = read_number(rest.substr(0, colon));
    if (!number || rest.starts_with('-') || (field > 0 && *number >= 60)) break;
    seconds = 60 * seconds + *number;
    if (seconds > longest) break;
    if (colon == std::string_view::npos) return seconds;
    if (*number != std::floor(*number)) break;
    rest.remove_prefix(colon + 1);
  }
  return std::nullopt;
}

std::string printable(std::string_view raw) {
  const std::string masked = with_urls_masked(raw);
  std::string safe;
  for (std::string_view text = masked; !text.empty();) {
    const std::size_t length = printable_length(text);
    if (length > 0) {
      safe += text.substr(0, length);
    } else {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return safe;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  // Before the cut, which could leave a password without its `@`.
  const std::string masked = with_urls_masked(text, BareUrls::end_with_text);
  return fmt::format("'{}{}'", printable(masked.substr(0, longest)), masked.size() > longest ? "..." : "");
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (unsigned char coded = 0; byte == '%' && i + 2 < text.size()) {
      const char* digits = &text[i + 1];
      if (std::from_chars(digits, digits + 2, coded, 16).ptr == digits + 2) {
        byte = coded;
        i += 2;
      }
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string clock_text(double seconds) {
  const auto whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string one_of(std::span<const std::string_view> names) {
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) list += i + 1 == names.size() ? " or " : ", ";
    list += names[i];
  }
  return list;
}

std::optional<std::string_view> nearest_name(std::string_view typed,
                                             std::span<const std::string_view> names) {
  constexpr std::size_t longest_name = 256;
  const std::string lower = lower_case(typed.substr(0, longest_name));
  std::optional<std::string_view> nearest;
  std::size_t least = std::string_view::npos;
  for (const std::string_view name : names) {
    const std::size_t distance = typing_distance(lower, lower_case(name));
    const bool abbreviates = lower.size() >= 3 && name.starts_with(lower);
    const bool close = abbreviates || 3 * distance <= std::max(lower.size(), name.size());
    if (close && distance < least) {
      nearest = name;
      least = distance;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view typed, std::span<const std::string_view> names) {
  if (const auto nearest = nearest_name(typed, names)) return "did you mean " + excerpt(*nearest) + "?";
  return "use " + one_of(names);
}

}  // namespace reelay

#include "base/option_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace reelay {

std::string parse_text(std::string_view text) {
  if (text.empty()) throw Error(Fault::usage, "the value is empty");
  return std::string(text);
}

std::size_t parse_word(std::string_view text, std::span<const std::string_view> words) {
  const auto word = std::ranges::find(words, lower_case(text));
  if (word != words.end()) return word - words.begin();
  throw Error(Fault::usage, fmt::format("{} is not a choice; {}", excerpt(text), suggestion(text, words)));
}

int parse_integer(std::string_view text, int least, int most) {
  const std::optional<double> number = read_number(trimmed(text));
  if (number && *number >= least && *number <= most && *number == std::floor(*number)) {
    return static_cast<int>(*number);
  }
  throw Error(Fault::usage,
              fmt::format("{} is not a whole number from {} to {}", excerpt(text), least, most));
}

double parse_seconds(std::string_view text) {
  if (const std::optional<double> seconds = read_seconds(text)) return *seconds;
  throw Error(Fault::usage,
              excerpt(text) + " is not a time; write seconds as 90 or 1.5, or a clock as 1:02:03.5");
}

double parse_duration(std::string_view text) {
  const double seconds = parse_seconds(text);
  if (seconds == 0) throw Error(Fault::usage, "it must be longer than 0");
  return seconds;
}

std::string alternatives(std::span<const std::string_view> words) {
  std::string text;
  for (const std::string_view word : words) text += fmt::format("{}{}", text.empty() ? "" : "|", word);
  return text;
}

}  // namespace reelay

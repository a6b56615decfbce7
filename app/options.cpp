#include "app/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace reelay {

Option& OptionList::value(std::string names, std::string value_name, std::string help, Option::Take take) {
  Option& option =
      options_.emplace_back(Option{std::move(names), std::move(value_name), std::move(help), heading_});
  option.take = [take = std::move(take), words = typed_, name = option.long_name(),
                 is_flag = option.value_name.empty()](const std::string& text) {
    take(text);
    if (words != nullptr) words->push_back(name);
    if (words != nullptr && !is_flag) words->push_back(text);
  };
  return option;
}

Option& OptionList::text(std::string names, std::string value_name, std::string help, std::string& target) {
  return value(std::move(names), std::move(value_name), std::move(help), [&target](const std::string& text) {
    // An unset shell variable should not pass for the default.
    if (text.empty()) throw Error(Fault::usage, "the value is empty");
    target = text;
  });
}

Option& OptionList::flag(std::string names, std::string help, bool& target) {
  return value(std::move(names), "", std::move(help), [&target](const std::string&) { target = true; });
}

Option& OptionList::integer(std::string names, std::string help, int& target, int least, int most) {
  return value(std::move(names), "N", std::move(help), [&target, least, most](const std::string& text) {
    target = parse_integer(text, least, most);
  });
}

Option& OptionList::one_word(std::string names, std::string help, const std::vector<std::string_view>& words,
                             const std::function<void(std::size_t)>& take_index) {
  std::string value_name;
  for (const std::string_view word : words)
    value_name += fmt::format("{}{}", value_name.empty() ? "" : "|", word);
  return value(std::move(names), value_name, std::move(help), [words, take_index](const std::string& text) {
    const auto word = std::ranges::find(words, lower_case(text));
    if (word == words.end()) {
      throw Error(Fault::usage,
                  fmt::format("{} is not a choice; {}", excerpt(text), suggestion(text, words)));
    }
    take_index(word - words.begin());
  });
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

}  // namespace reelay

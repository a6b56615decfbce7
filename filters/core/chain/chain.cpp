#include "filters/core/chain/chain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace reelay {
namespace {

[[noreturn]] void refuse_chain(const std::string& cause) { throw Error(Fault::usage, cause); }

template <class Table>
std::vector<std::string_view> names_in(const Table& table) {
  std::vector<std::string_view> names(table.size());
  std::ranges::transform(table, names.begin(), [](const auto& row) { return row.name; });
  return names;
}

const FilterDescriptor& filter_called(std::string_view name) {
  const auto filter = std::ranges::find(catalog(), lower_case(name), &FilterDescriptor::name);
  if (filter != catalog().end()) return *filter;
  const std::string_view first_word = name.substr(0, name.find_first_of(" \t:("));
  const auto meant = std::ranges::find(catalog(), lower_case(first_word), &FilterDescriptor::name);
  if (meant != catalog().end()) {
    refuse_chain(
        fmt::format("{}: '=' goes between a filter and its values, as in {}", excerpt(name), meant->example));
  }
  refuse_chain(fmt::format("unknown filter {}; {}", excerpt(name), suggestion(name, names_in(catalog()))));
}

std::size_t parameter_index(const FilterDescriptor& filter, std::string_view name) {
  const auto row = std::ranges::find(filter.parameters, lower_case(name), &Parameter::name);
  if (row != filter.parameters.end()) return row - filter.parameters.begin();
  refuse_chain(fmt::format("{} has no parameter {}; {}", filter.name, excerpt(name),
                           suggestion(name, names_in(filter.parameters))));
}

/// Reads `1280x720:method=lanczos` into the step, and returns which parameters it gave.
std::vector<bool> read_arguments(Step& step, std::string_view text) {
  const FilterDescriptor& filter = *step.filter;
  std::vector<bool> given(filter.parameters.size());
  std::size_t position = 0;
  bool named = false;
  for (const std::string_view argument : split_unquoted(text, ':')) {
    const std::vector<std::string_view> parts = split_unquoted(argument, '=');
    if (parts.back().empty())
      refuse_chain(fmt::format("{}: a value is missing in {}", filter.name, excerpt(text)));
    if (parts.size() > 2) {
      refuse_chain(
          fmt::format("{}: {} has more than one '='; ':' goes between values and ',' between filters",
                      filter.name, excerpt(argument)));
    }
    if (parts.size() == 1 && (named || position == given.size())) {
      refuse_chain(
          fmt::format("{}: {} {}", filter.name, excerpt(argument),
                      named ? "needs a name, since it follows a named value" : "is one value too many"));
    }
    named = parts.size() == 2;
    const std::size_t index = named ? parameter_index(filter, parts.front()) : position++;
    const Parameter& parameter = filter.parameters[index];
    if (given[index]) refuse_chain(fmt::format("{} {} is given twice", filter.name, parameter.name));
    given[index] = true;
    step.values[index] = parse_value(filter.name, parameter, without_quotes(parts.back()));
  }
  return given;
}

/// ffmpeg's W:H alone, or with a corner on an edge, is no rectangle here.
void refuse_size_before_corner(const FilterDescriptor& filter, std::string_view text) {
  std::vector<std::string_view> values = split_unquoted(text, ':');
  const bool lacks_corner = values.size() == 2;
  if (lacks_corner) values.insert(values.end(), {"X", "Y"});
  if (values.size() < 4 || read_number(values[0]).value_or(0) < 1 || read_number(values[1]).value_or(0) < 1)
    return;
  if (!lacks_corner && values[2] != "0" && values[3] != "0") return;
  refuse_chain(
      fmt::format("{0} takes X:Y:W:H, where ffmpeg has W:H:X:Y; write {0}={1}", filter.name,
                  printable(fmt::format("{2}:{3}:{0}:{1}", values[0], values[1], values[2], values[3]))));
}

Step read_step(std::string_view text) {
  const std::size_t equals = text.find('=');
  const FilterDescriptor& filter = filter_called(trimmed(text.substr(0, equals)));
  if (filter.takes_rectangle && equals != std::string_view::npos)
    refuse_size_before_corner(filter, text.substr(equals + 1));
  Step step(filter);
  const std::vector<bool> given = equals == std::string_view::npos
                                      ? std::vector<bool>(filter.parameters.size())
                                      : read_arguments(step, text.substr(equals + 1));
  for (std::size_t i = 0; i < given.size(); ++i) {
    const Parameter& parameter = filter.parameters[i];
    if (given[i] || !parameter.required) continue;
    refuse_chain(fmt::format("{} needs its {} ({}), as in {}", filter.name, parameter.name,
                             valid_values(parameter), filter.example));
  }
  return step;
}

/// No filter's name starts with a digit, so `blur=1,5` can only be a misplaced comma.
void refuse_comma_between_digits(std::string_view before, std::string_view after) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  if (before.empty() || after.empty() || !is_digit(before.back()) || !is_digit(after.front())) return;
  refuse_chain(excerpt(fmt::format("{},{}", before, after)) +
               ": a comma starts the next filter; write decimals as 1.5 and sizes as 1280x720");
}

}  // namespace

Chain parse_chain(std::string_view typed, const TextOrigin& origin) {
  const std::string text = with_plain_quotes(typed, origin);
  const std::vector<std::string_view> pieces = split_unquoted(text, ',');
  Chain chain;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].empty()) continue;
    if (i + 1 < pieces.size()) refuse_comma_between_digits(pieces[i], pieces[i + 1]);
    try {
      append(chain, read_step(pieces[i]));
    } catch (const Error& error) {
      if (!has_bare_text(pieces[i]) && (i == 0 || !has_bare_text(pieces[i - 1]))) throw;
      throw Error(error.fault(),
                  fmt::format("{}. A text with a comma, a colon or = goes in single quotes", error.what()));
    }
  }
  return chain;
}

void append(Chain& chain, Step step) {
  if (chain.size() >= max_filters) refuse_chain(fmt::format("a chain holds at most {} filters", max_filters));
  chain.push_back(std::move(step));
}

std::size_t place_of_join(const Chain& chain) {
  return std::ranges::find_if(chain, [](const Step& step) { return step.filter->join != nullptr; }) -
         chain.begin();
}

std::string to_string(const Step& step) {
  std::string text(step.filter->name);
  char separator = '=';
  for (std::size_t i = 0; i < step.values.size(); ++i) {
    const Parameter& parameter = step.filter->parameters[i];
    if (!parameter.required && step.values[i] == parameter.initial) continue;
    text += std::exchange(separator, ':');
    // A leading size or number speaks for itself; `color=matrix=bt601` reads better with its name.
    if (!parameter.required && (i > 0 || std::holds_alternative<ChoiceKind>(parameter.kind)))
      text += fmt::format("{}=", parameter.name);
    text += with_quotes_if_needed(to_string(step.values[i]));
  }
  return text;
}

std::string to_string(const Chain& chain) {
  std::string text;
  for (const Step& step : chain) text += (text.empty() ? "" : ",") + to_string(step);
  return text;
}

}  // namespace reelay

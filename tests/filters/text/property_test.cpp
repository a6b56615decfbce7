#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/core/chain/preset.hpp"

namespace reelay {
namespace {

/// The seed is fixed, unless RC_PARAMS gives another.
template <class Property>
bool holds_for_random_input(Property property) {
  setenv("RC_PARAMS", "seed=1 max_success=300", 0);
  return rc::check(property);
}

/// From `least` to `most`, whatever size RapidCheck has reached.
int any_between(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }

template <class List>
auto any_element(const List& list) {
  return list[any_between(0, static_cast<int>(list.size()) - 1)];
}

Value any_value(const Parameter& parameter) {
  if (!parameter.required && any_between(0, 2) == 0) return parameter.initial;
  if (const auto* choice = std::get_if<ChoiceKind>(&parameter.kind)) {
    return std::string(any_element(choice->names));
  }
  if (const auto* number = std::get_if<NumberKind>(&parameter.kind)) {
    // Sevenths have no short decimal form, and reach both ends of the range.
    const double value =
        std::min(number->most, number->least + (number->most - number->least) * any_between(0, 7) / 7);
    return number->whole ? std::floor(value) : value;
  }
  if (std::holds_alternative<ColorKind>(parameter.kind)) return any_element(std::array{"white", "#10a0ff"});
  if (std::holds_alternative<RateKind>(parameter.kind))
    return any_element(std::array{"60", "24000/1001", "1/10"});
  if (std::holds_alternative<TextKind>(parameter.kind))
    return any_element(std::array{"Bob's", "a, b: c=d #1", "{{\"{frame}\"", ""});
  if (const auto* file = std::get_if<FileKind>(&parameter.kind))
    return any_element(
        std::array{"a.cube", "it's a, b: c=d #1.cube", "'", "\"b\"", file->or_color ? "#10a0ff" : ""});
  if (!std::holds_alternative<SizeKind>(parameter.kind)) return parameter.initial;
  const int left_out = any_between(0, 2);
  return Size{left_out == 0 ? 0 : any_between(1, max_side), left_out == 1 ? 0 : any_between(1, max_side)};
}

Chain any_chain() {
  Chain chain;
  for (int left = any_between(0, 6); left > 0; --left) {
    Step& step = chain.emplace_back(catalog()[any_between(0, static_cast<int>(catalog().size()) - 1)]);
    std::ranges::transform(step.filter->parameters, step.values.begin(), any_value);
  }
  return chain;
}

TEST(ChainProperty, TextRoundTrips) {
  EXPECT_TRUE(holds_for_random_input([] {
    const Chain chain = any_chain();
    RC_ASSERT(parse_chain(to_string(chain)) == chain);
    RC_ASSERT(parse_preset(to_preset_text(chain)) == chain);
  }));
}

TEST(ChainProperty, LayoutOfAPresetMeansNothing) {
  EXPECT_TRUE(holds_for_random_input([] {
    const std::vector<std::string> blanks{"", " ", "\t", "\u00a0"};
    const std::vector<std::string> ends{"\n", "\r\n", "\r", "\n\n", " # it's, a=b\n", ",\n", "\n#\n"};
    const Chain chain = any_chain();
    std::string text = any_between(0, 1) == 0 ? "" : "\ufeff";
    bool in_file_name = false;  // Where case and blanks do mean something.
    for (const char letter : to_preset_text(chain)) {
      if (letter == '\n') {
        text += any_element(ends);
        in_file_name = false;
      } else if (in_file_name) {
        text += letter;
      } else if (letter == '=' || letter == ':') {
        in_file_name =
            std::ranges::any_of(std::array{"lut", "overlay", "background", "key", "text", "subtitles"},
                                [&](const char* name) { return lower_case(text).ends_with(name); });
        text += any_element(blanks) + letter + any_element(blanks);
      } else {
        text += any_between(0, 3) == 0 ? static_cast<char>(std::toupper(letter)) : letter;
      }
    }
    RC_ASSERT(parse_preset(text) == chain);
  }));
}

TEST(ChainProperty, DamagedTextIsReadOrRefusedInOnePrintableLine) {
  EXPECT_TRUE(holds_for_random_input([] {
    std::string text = to_preset_text(any_chain());
    for (int edits = any_between(1, 3); edits > 0; --edits) {
      const char letter = any_between(0, 1) == 0 ? any_element(std::string_view(",:='#x-e. \n"))
                                                 : static_cast<char>(any_between(0, 255));
      text.replace(any_between(0, static_cast<int>(text.size())), any_between(0, 2), 1, letter);
    }
    Chain chain;
    try {
      chain = parse_preset(text);
    } catch (const Error& error) {
      RC_ASSERT(error.fault() == Fault::usage && printable(error.what()) == error.what());
    }
    RC_ASSERT(parse_chain(to_string(chain)) == chain);
  }));
}

}  // namespace
}  // namespace reelay

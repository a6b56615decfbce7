#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

// Readers of what is typed after an option. They throw a usage error with the cause.
namespace reelay {

/// Refuses empty text, since an unset shell variable should not pass for the default.
std::string parse_text(std::string_view text);
/// The place of the text among the words, in any letter case.
std::size_t parse_word(std::string_view text, std::span<const std::string_view> words);
int parse_integer(std::string_view text, int least, int most);
/// `90`, `1.5`, `1:30` or `1:02:03.5`.
double parse_seconds(std::string_view text);
/// The same, but not 0.
double parse_duration(std::string_view text);

/// "on|off", for help.
std::string alternatives(std::span<const std::string_view> words);

}  // namespace reelay

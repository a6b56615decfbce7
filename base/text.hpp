#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace reelay {

/// Without white space at either end, no-break spaces and byte order marks included.
std::string_view trimmed(std::string_view text);
/// Changes ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);
/// A finite decimal number that fills the text, whatever the locale.
std::optional<double> read_number(std::string_view text);

/// `90`, `1.5`, `1:30` or `1:02:03.5`.
std::optional<double> read_seconds(std::string_view text);

/// Safe to show: control characters and bytes that are not UTF-8 become escapes such as `\x1b`, and the
/// secrets in URLs are masked.
std::string printable(std::string_view raw);
/// What the user typed, for a message: printable, in quotes, and cut short if it is long.
std::string excerpt(std::string_view text);

/// `%20` becomes a space. A `%` without two hexadecimal digits stays.
std::string percent_decoded(std::string_view text);

/// "0:07" or "1:02:03", to the nearest second.
std::string clock_text(double seconds);

/// "a, b or c".
std::string one_of(std::span<const std::string_view> names);
/// The name that `typed` most likely stands for, if any is close.
std::optional<std::string_view> nearest_name(std::string_view typed, std::span<const std::string_view> names);
/// Ends a message about an unknown name: "did you mean 'b'?", or else "use a, b or c".
std::string suggestion(std::string_view typed, std::span<const std::string_view> names);

}  // namespace reelay

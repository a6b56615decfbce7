#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "base/error.hpp"

namespace reelay {

// Quotes in chain text. In the plain form, a single quote opens or closes anywhere, and two within stand for
// one.

/// Where a chain's text stands.
struct TextOrigin {
  bool has_comments =
      false;           ///< `#` at the start or after a space ends it, unless a colour follows `=` or `:`.
  std::string folder;  ///< Where its files may lie, beside the working folder.
  Notify notify;       ///< Hears of a comment that may have been meant as part of a text.
};

/// The plain form of text as people type it: double quotes around a whole value become single ones, and where
/// a filter `keeps_apostrophes`, one within a value is quoted. Throws a usage error, which repeats none of
/// it, for a URL without quotes.
std::string with_plain_quotes(std::string_view text, const TextOrigin& origin);

/// The trimmed pieces between the separators that stand outside quotes. Throws a usage error if one stays
/// open.
std::vector<std::string_view> split_unquoted(std::string_view text, char separator);

std::string without_quotes(std::string_view text);
std::string with_quotes_if_needed(const std::string& value);

/// Whether the step begins with a text that is not in quotes.
bool has_bare_text(std::string_view step);

}  // namespace reelay

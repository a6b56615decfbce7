#include "filters/core/chain/quotes.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/core/chain/filter.hpp"

namespace reelay {
namespace {

std::string in_quotes(std::string_view value) {
  std::string text = "'";
  for (const char letter : value) text.append(letter == '\'' ? 2 : 1, letter);
  return text + "'";
}

/// Of the double-quoted value that the text begins with, quotes included; 0 if it begins with none.
std::size_t double_quoted_length(std::string_view text, const TextOrigin& origin) {
  const std::size_t close = text.starts_with('"') ? text.find('"', 1) : std::string_view::npos;
  if (close == std::string_view::npos) return 0;
  const std::string_view after = trimmed(text.substr(close + 1));
  if (!after.empty() && after.find_first_of(",:#") != 0) return 0;
  const std::filesystem::path name = text.substr(0, close + 1);
  std::error_code missing;
  const bool is_a_name =
      std::filesystem::exists(name, missing) || std::filesystem::exists(origin.folder / name, missing);
  return is_a_name ? 0 : close + 1;
}

/// Of the quoted stretch that the text begins with. One that stays open takes the rest.
std::size_t single_quoted_length(std::string_view text) {
  std::size_t close = text.find('\'', 1);
  while (close != std::string_view::npos && text.substr(close).starts_with("''"))
    close = text.find('\'', close + 2);
  return close == std::string_view::npos ? text.size() : close + 1;
}

bool begins_comment(std::string_view before, std::string_view rest, bool at_value_start) {
  if (!rest.starts_with('#') || (!before.empty() && trimmed(before).end() == before.end())) return false;
  return !at_value_start || !read_color(lower_case(rest.substr(0, rest.find_first_of(",: \t"))));
}

/// Null if there is none.
const FilterDescriptor* filter_or_null(std::string_view name) {
  const auto filter = std::ranges::find(catalog(), lower_case(trimmed(name)), &FilterDescriptor::name);
  return filter != catalog().end() ? &*filter : nullptr;
}

/// `values` are those before the comment.
bool ends_in_bare_text(const FilterDescriptor& filter, std::string_view values) {
  const std::string_view last = trimmed(values.substr(values.rfind(':') + 1));
  const bool is_first =
      values.find(':') == std::string_view::npos && last.find('=') == std::string_view::npos;
  const Parameter& text = filter.parameters[0];
  return std::holds_alternative<TextKind>(text.kind) && !last.ends_with('\'') && !last.ends_with('"') &&
         (is_first || lower_case(trimmed(last.substr(0, last.find('=')))) == text.name);
}

/// Appends the letter or the quoted text that `rest` begins with, and gives its length there.
std::size_t append_plainly(std::string& plain, std::string_view rest, const FilterDescriptor* filter,
                           bool at_value_start, const TextOrigin& origin) {
  if (const std::size_t length = at_value_start ? double_quoted_length(rest, origin) : 0; length > 0) {
    plain += in_quotes(rest.substr(1, length - 2));
    return length;
  }
  if (rest[0] == '\'' && filter != nullptr && filter->keeps_apostrophes && !at_value_start) {
    // A quote that has just closed goes on instead, since two in a row would stand for one.
    plain += plain.ends_with('\'') ? std::string(2, '\'') : in_quotes("'");
    return 1;
  }
  const std::size_t length = rest[0] == '\'' ? single_quoted_length(rest) : 1;
  plain += rest.substr(0, length);
  return length;
}

}  // namespace

bool has_bare_text(std::string_view step) {
  const std::size_t equals = step.find('=');
  const FilterDescriptor* filter = filter_or_null(step.substr(0, equals));
  return equals != std::string_view::npos && filter != nullptr && !filter->parameters.empty() &&
         std::holds_alternative<TextKind>(filter->parameters[0].kind) &&
         !trimmed(step.substr(equals + 1)).starts_with('\'');
}

std::string with_plain_quotes(std::string_view text, const TextOrigin& origin) {
  std::string plain;
  std::size_t piece = 0;  // Where the running name or value began.
  bool in_values = false;
  const FilterDescriptor* filter = nullptr;  // While in its values,
  std::size_t values = 0;                    // which begin here.
  for (std::size_t i = 0; i < text.size();) {
    const std::string_view rest = text.substr(i);
    const bool matters = rest.find_first_of("#\"'") == 0;
    const bool at_value_start = matters && in_values && trimmed(text.substr(piece, i - piece)).empty();
    if (origin.has_comments && begins_comment(text.substr(0, i), rest, at_value_start)) {
      if (origin.notify && filter != nullptr && ends_in_bare_text(*filter, text.substr(values, i - values)))
        origin.notify(excerpt(rest) + " is a comment; put the text in quotes if that belongs to it");
      break;
    }
    if (rest.starts_with("://"))
      throw Error(Fault::usage, "a URL needs quotes, as in overlay='rtsp://host/cam'");
    const std::size_t length = append_plainly(plain, rest, filter, at_value_start, origin);
    if (rest[0] == '=' && !in_values) {
      filter = filter_or_null(text.substr(piece, i - piece));
      values = i + 1;
    }
    if (rest[0] == '=' || rest[0] == ',') in_values = rest[0] == '=';
    if (!in_values) filter = nullptr;
    i += length;
    if (rest[0] == '=' || rest[0] == ',' || rest[0] == ':') piece = i;
  }
  return plain;
}

std::vector<std::string_view> split_unquoted(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  bool in_quotes = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\'') in_quotes = !in_quotes;
    if (in_quotes || text[i] != separator) continue;
    pieces.push_back(trimmed(text.substr(start, i - start)));
    start = i + 1;
  }
  if (in_quotes) throw Error(Fault::usage, "a quote is never closed in " + excerpt(text.substr(start)));
  pieces.push_back(trimmed(text.substr(start)));
  return pieces;
}

std::string without_quotes(std::string_view text) {
  std::string bare;
  bool in_quotes = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (in_quotes && text.substr(i).starts_with("''")) {
      bare += text[++i];
    } else if (text[i] == '\'') {
      in_quotes = !in_quotes;
    } else {
      bare += text[i];
    }
  }
  return bare;
}

std::string with_quotes_if_needed(const std::string& value) {
  const bool is_bare =
      !value.empty() && !value.starts_with('"') && value.find_first_of(",:=#' ") == std::string::npos;
  return is_bare ? value : in_quotes(value);
}

}  // namespace reelay

#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "filters/core/picture/geometry.hpp"

namespace reelay {

/// A number; a choice, colour, rate, text or file as text; or a size in which 0 stands for a side that was
/// left out.
using Value = std::variant<double, std::string, Size>;

struct NumberKind {
  double least = 0;
  double most = 1;
  double usual_most = 1;  ///< Where a slider ends; typed values go on to `most`.
  bool whole = false;
  bool seconds = false;        ///< A clock such as `1:02.5` is a number too.
  double usual_least = least;  ///< Where a slider begins.
};

struct ChoiceKind {
  std::vector<std::string_view> names;
};

/// `WxH`, `Wx` or `xH`.
struct SizeKind {
  bool may_be_own = false;  ///< `own` leaves out both sides.
};

/// Frames a second, as `parse_rate` reads them.
struct RateKind {};

/// A name such as `black`, or `#rrggbb`, or one of `other_words`.
struct ColorKind {
  std::vector<std::string_view> other_words;
};

/// Anything, on one line: a line break becomes `{newline}`.
struct TextKind {};

/// The name of a file, which the filter reads when a plan is made. Empty for none.
struct FileKind {
  std::string_view extension;
  bool is_picture =
      false;  ///< It names anything that an input can be, and is opened by whoever runs the chain.
  std::optional<ColorKind> or_color;  ///< A colour or one of these words wins over a file of that name.
};

/// Whether the value is no file's name, but a colour or a word.
bool is_word(const FileKind& kind, std::string_view value);

/// One row of a filter's table, which drives parsing, checks, help, widgets and tests.
struct Parameter {
  std::string_view name;
  std::string_view help;
  std::variant<NumberKind, ChoiceKind, SizeKind, RateKind, ColorKind, TextKind, FileKind> kind;
  Value initial;          ///< The default, or where an editor starts if the value is required.
  bool required = false;  ///< Chain text must give it.
};

// These three throw a usage error with the cause.
/// One of the names, in any letter case or as FFmpeg spells it.
std::string parse_choice(const ChoiceKind& kind, std::string_view text);
Size parse_size(std::string_view text);

/// `30`, `12.5`, `1/10` or `24000/1001`, for which `23.976` and `23.98` stand too. In lowest terms.
Ratio parse_rate(std::string_view text);

/// Red, green and blue from 0 to 255. Nothing if the text is no colour.
std::optional<std::array<int, 3>> read_color(std::string_view text);

/// Throws a usage error that names `filter`, the parameter and what would be valid.
Value parse_value(std::string_view filter, const Parameter& parameter, std::string_view text);
/// Text that `parse_value` reads back as the same value.
std::string to_string(const Value& value);
/// For help: "0 to 200", "nearest, bilinear or bicubic".
std::string valid_values(const Parameter& parameter);

}  // namespace reelay

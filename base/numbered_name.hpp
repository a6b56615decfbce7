#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reelay {

/// A path with a place for a number in its last part, as in `shot.%04d.dpx` or `shot.####.dpx`.
struct NumberedName {
  /// The place is the last `%d` or `%0Nd`, or else the last run of `#` that no digit follows.
  static std::optional<NumberedName> parse(std::string_view path);

  std::string with_number(std::int64_t number) const;
  /// Of the files that have such a name now, rising. Throws `std::system_error` if the folder is unreadable.
  std::vector<std::int64_t> numbers_in_use() const;
  /// With `%d` or `%0Nd`.
  std::string text() const;

  bool operator==(const NumberedName&) const = default;

  std::string before;
  std::string after;
  int digits = 1;  ///< The fewest, filled up with zeros.
};

struct NumberedFiles {
  NumberedName name;
  std::int64_t count = 0;
};

/// The groups of two or more paths that differ only in the last number before their extension.
std::vector<NumberedFiles> numbered_among(std::span<const std::string> paths);

}  // namespace reelay

#include "base/numbered_name.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

namespace reelay {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::size_t most_digits = 18;  // They fit 64 bits, with room to count on.

std::size_t start_of_last_part(std::string_view path) { return path.rfind('/') + 1; }

std::optional<std::int64_t> whole_number(std::string_view text) {
  if (text.empty() || text.size() > most_digits ||
      text.find_first_not_of(decimal_digits) != std::string_view::npos)
    return std::nullopt;
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

NumberedName around(std::string_view path, std::size_t begin, std::size_t end, std::size_t digits) {
  return {std::string(path.substr(0, begin)), std::string(path.substr(end)), static_cast<int>(digits)};
}

}  // namespace

std::optional<NumberedName> NumberedName::parse(std::string_view path) {
  std::optional<NumberedName> by_percent;
  std::optional<NumberedName> by_hashes;
  for (std::size_t at = start_of_last_part(path); at < path.size(); ++at) {
    if (path[at] == '%') {
      const std::size_t end = path.find_first_not_of(decimal_digits, at + 1);
      if (end == std::string_view::npos || path[end] != 'd') continue;
      const std::string_view width = path.substr(at + 1, end - at - 1);
      const std::size_t digits = std::max<std::int64_t>(whole_number(width).value_or(1), 1);
      // A downloaded `my%20dog.png` asks for too many.
      if (digits <= most_digits) by_percent = around(path, at, end + 1, digits);
    } else if (path[at] == '#') {
      const std::size_t end = std::min(path.find_first_not_of('#', at), path.size());
      if (!whole_number(path.substr(end, 1))) by_hashes = around(path, at, end, end - at);
      at = end - 1;
    }
  }
  return by_percent ? by_percent : by_hashes;
}

std::string NumberedName::with_number(std::int64_t number) const {
  return fmt::format("{}{:0{}}{}", before, number, digits, after);
}

std::vector<std::int64_t> NumberedName::numbers_in_use() const {
  const std::string folder = before.substr(0, start_of_last_part(before));
  std::vector<std::int64_t> numbers;
  for (const auto& entry : std::filesystem::directory_iterator(folder + ".")) {
    const std::string path = folder + entry.path().filename().string();
    if (path.size() <= before.size() + after.size()) continue;
    const auto number = whole_number(path.substr(before.size(), path.size() - before.size() - after.size()));
    if (number && with_number(*number) == path) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::string NumberedName::text() const {
  return before + (digits > 1 ? fmt::format("%0{}d", digits) : "%d") + after;
}

std::vector<NumberedFiles> numbered_among(std::span<const std::string> paths) {
  std::map<std::pair<std::string, std::string>, NumberedFiles> groups;
  for (const std::string& path : paths) {
    const std::size_t last = path.find_last_of(decimal_digits, path.rfind('.'));
    if (last == std::string_view::npos || last < start_of_last_part(path)) continue;
    const std::size_t begin = path.find_last_not_of(decimal_digits, last) + 1;
    const NumberedName name = around(path, begin, last + 1, last + 1 - begin);
    NumberedFiles& group = groups.try_emplace({name.before, name.after}, NumberedFiles{name}).first->second;
    group.name.digits = std::min(group.name.digits, name.digits);
    ++group.count;
  }
  std::vector<NumberedFiles> found;
  for (const auto& [key, group] : groups) {
    if (group.count > 1) found.push_back(group);
  }
  return found;
}

}  // namespace reelay

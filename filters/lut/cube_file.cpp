#include "filters/lut/cube_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <filesystem>
#include <mutex>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "filters/core/passes/color_body.hpp"

namespace reelay {
namespace {

[[noreturn]] void refuse_cube(const std::string& cause) { throw Error(Fault::usage, cause); }

/// Takes the first word off the text.
std::string_view next_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(word.size());
  return word;
}

template <std::size_t Count>
std::array<float, Count> read_numbers(std::string_view text) {
  constexpr double largest = 1e9;  // Far beyond any real table, and nothing made from it overflows a float.
  std::array<float, Count> numbers{};
  for (float& number : numbers) {
    const std::string_view word = next_word(text);
    if (word.empty()) refuse_cube(fmt::format("it needs {} number{}", Count, Count == 1 ? "" : "s"));
    const std::optional<double> value = read_number(word);
    if (!value || std::abs(*value) > largest) {
      refuse_cube(excerpt(word) + (word.find(',') != std::string_view::npos
                                       ? " has a comma; decimals take a point"
                                       : " is not a usable number"));
    }
    number = static_cast<float>(*value);
  }
  if (!trimmed(text).empty()) refuse_cube(excerpt(trimmed(text)) + " is one value too many");
  return numbers;
}

void read_size(LutGrid& grid, std::string_view text, int most) {
  const float size = read_numbers<1>(text)[0];
  if (grid.size != 0) refuse_cube("the size is given twice");
  if (size < 2 || size > static_cast<float>(most) || size != std::floor(size))
    refuse_cube(fmt::format("the size must be a whole number from 2 to {}", most));
  grid.size = static_cast<int>(size);
}

void read_range(LutGrid& grid, std::string_view text) {
  const auto [least, most] = read_numbers<2>(text);
  grid.least.fill(least);
  grid.most.fill(most);
}

class CubeReader {
 public:
  void read_line(std::string_view line) {
    line = trimmed(line.substr(0, line.find('#')));
    if (line.empty()) return;
    std::string_view rest = line;
    const std::string keyword = lower_case(next_word(rest));
    if (std::string_view("0123456789+-.").find(keyword[0]) != std::string_view::npos) return read_entry(line);
    if (keyword.starts_with("title")) return;
    if (!file_.values.empty()) refuse_cube(excerpt(line) + " stands among the entries");
    read_keyword(keyword, rest, line);
  }

  CubeFile finish() && {
    if (entries() == 0) refuse_cube("it has no LUT_3D_SIZE or LUT_1D_SIZE line");
    if (entries_read() < entries())
      refuse_cube(fmt::format("it ends after {} of its {} entries", entries_read(), entries()));
    file_.overshoots = std::ranges::any_of(file_.values, [](float value) { return value < 0 || value > 1; });
    return std::move(file_);
  }

 private:
  std::size_t entries_read() const { return file_.values.size() / floats_in_color; }
  std::size_t entries() const {
    return file_.curves.size + std::size_t{1} * file_.cube.size * file_.cube.size * file_.cube.size;
  }

  void read_keyword(const std::string& keyword, std::string_view rest, std::string_view line) {
    if (keyword == "lut_3d_size") return read_size(file_.cube, rest, max_cube_size);
    if (keyword == "lut_1d_size") return read_size(file_.curves, rest, max_curve_size);
    if (keyword == "lut_3d_input_range") return read_range(file_.cube, rest);
    if (keyword == "lut_1d_input_range") return read_range(file_.curves, rest);
    if (keyword == "domain_min") {
      domain_least_ = read_numbers<3>(rest);
    } else if (keyword == "domain_max") {
      domain_most_ = read_numbers<3>(rest);
    } else if (keyword == "lut_in_video_range") {
      video_range_in_ = true;
    } else if (keyword == "lut_out_video_range") {
      video_range_out_ = true;
    } else {
      refuse_cube(excerpt(line) + " is neither a keyword of the format nor an entry");
    }
  }

  /// Once the header is complete.
  void settle_domains() {
    if (entries() == 0) refuse_cube("entries begin before any LUT_3D_SIZE or LUT_1D_SIZE line");
    LutGrid& first = file_.curves.size != 0 ? file_.curves : file_.cube;
    first.least = domain_least_.value_or(first.least);
    first.most = domain_most_.value_or(first.most);
    for (int c = 0; c < 3; ++c) {
      if (video_range_in_) {
        first.least[c] = from_video_range(first.least[c]);
        first.most[c] = from_video_range(first.most[c]);
      }
      for (const LutGrid& grid : {file_.curves, file_.cube}) {
        if (grid.most[c] - grid.least[c] < 1e-6F)
          refuse_cube("the domain above this line does not end after it starts");
      }
    }
  }

  void read_entry(std::string_view line) {
    if (file_.values.empty()) settle_domains();
    if (entries_read() == entries())
      refuse_cube(fmt::format("there are more than the {} entries that the size calls for", entries()));
    const bool is_last_table =
        file_.cube.size == 0 || std::cmp_greater_equal(entries_read(), file_.curves.size);
    for (const float value : read_numbers<3>(line))
      file_.values.push_back(video_range_out_ && is_last_table ? from_video_range(value) : value);
    file_.values.push_back(0);
  }

  /// Resolve's video range has black at 64 and white at 940 of 1023.
  static float from_video_range(float value) { return (value * 1023 - 64) / 876; }

  CubeFile file_;
  std::optional<std::array<float, 3>> domain_least_;
  std::optional<std::array<float, 3>> domain_most_;
  bool video_range_in_ = false;
  bool video_range_out_ = false;
};

}  // namespace

CubeFile parse_cube(std::string_view bytes) {
  CubeReader reader;
  int number = 0;
  TextLines lines = text_lines(bytes);
  try {
    for (const std::string& line : lines) {
      ++number;
      reader.read_line(line);
    }
    return std::move(reader).finish();
  } catch (const Error& error) {
    refuse_cube(fmt::format("line {}: {}", std::max(number, 1), error.what()));
  }
}

std::shared_ptr<const CubeFile> load_cube(const std::string& path) {
  struct Kept {
    std::string path;
    std::filesystem::file_time_type changed;
    std::shared_ptr<const CubeFile> file;
  };
  constexpr std::size_t most_kept = 8;
  static std::mutex mutex;
  static std::deque<Kept> kept;

  std::error_code missing;
  const auto changed = std::filesystem::last_write_time(path, missing);
  // A pipe can be read only once, and a file that was moved away should not end a running job.
  const bool can_change = std::filesystem::is_regular_file(path, missing);
  const std::scoped_lock lock(mutex);
  for (const Kept& entry : kept) {
    if (entry.path == path && (entry.changed == changed || !can_change)) return entry.file;
  }
  try {
    kept.push_front(
        {path, changed, std::make_shared<const CubeFile>(parse_cube(read_small_file(path, max_cube_bytes)))});
  } catch (const Error& error) {
    refuse_cube(fmt::format("lut '{}': {}", printable(path), error.what()));
  }
  if (kept.size() > most_kept) kept.pop_back();
  return kept.front().file;
}

}  // namespace reelay

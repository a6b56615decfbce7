#include "ui/model/draft_text.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <sstream>

#include "base/text_file.hpp"
#include "filters/core/chain/preset.hpp"
#include "filters/core/chain/step_files.hpp"

namespace reelay::ui {
namespace {

constexpr std::string_view bypass_mark = "# bypassed: ";
/// Of the redaction on the line before it.
constexpr std::string_view area_mark = "# hides, in shares of the input: ";

void add_bypassed(Draft& draft, std::string_view line, const std::string& folder) {
  try {
    for (Step& step : parse_preset(line, folder)) draft.add(std::move(step)).bypassed = true;
  } catch (const Error&) {
    return;  // It is a comment like any other.
  }
}

std::optional<Box> read_area(const std::string& text) {
  std::istringstream numbers(text);
  numbers.imbue(std::locale::classic());
  Box area;
  numbers >> area.min.x >> area.min.y >> area.max.x >> area.max.y;
  return numbers ? std::optional(area) : std::nullopt;
}

}  // namespace

std::string to_preset_text(const Draft& draft) {
  std::error_code unknown;
  const std::string here = std::filesystem::current_path(unknown);
  std::string text;
  for (Slot slot : draft.slots) {
    find_files_in(here, slot.step);
    text += fmt::format("{}{}\n", slot.bypassed ? bypass_mark : "", to_string(slot.step));
    if (const std::optional<Box>& area = slot.hidden)
      text += fmt::format("{}{} {} {} {}\n", area_mark, area->min.x, area->min.y, area->max.x, area->max.y);
  }
  return text;
}

Draft parse_draft(std::string_view text, const std::string& folder) {
  Draft draft;
  for (const std::string& line : text_lines(text)) {
    if (line.starts_with(bypass_mark)) {
      if (std::ssize(draft.slots) < max_filters) add_bypassed(draft, line.substr(bypass_mark.size()), folder);
    } else if (line.starts_with(area_mark) && !draft.slots.empty()) {
      draft.slots.back().hidden = read_area(line.substr(area_mark.size()));
    } else {
      for (Step& step : parse_preset(line, folder)) draft.add(std::move(step));
    }
  }
  return draft;
}

Draft load_draft(const std::string& path, const Notify& notify) {
  load_preset(path, notify);  // For its notices, and errors that name the file and the line.
  return parse_draft(read_small_file(path, max_preset_bytes), std::filesystem::absolute(path).parent_path());
}

}  // namespace reelay::ui

#pragma once

#include <string>
#include <string_view>

#include "ui/model/edit_history.hpp"

/// A draft as a preset. What only the window knows stands in comments, so the preset runs as the draft does.
namespace reelay::ui {

/// Relative names of files become absolute.
std::string to_preset_text(const Draft& draft);
/// These two throw as `parse_preset` and `load_preset` do.
Draft parse_draft(std::string_view text, const std::string& folder = {});
Draft load_draft(const std::string& path, const Notify& notify);

}  // namespace reelay::ui

#pragma once

#include <filesystem>

// Both are empty if the user has no home.
namespace reelay {

std::filesystem::path home_folder();
/// What a variable such as XDG_CONFIG_HOME names, or else its default.
std::filesystem::path xdg_folder(const char* variable, const char* under_home);

}  // namespace reelay

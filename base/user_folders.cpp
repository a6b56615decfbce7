#include "base/user_folders.hpp"

#include <cstdlib>

namespace reelay {

std::filesystem::path home_folder() {
  const char* home = std::getenv("HOME");
  return home != nullptr ? home : "";
}

std::filesystem::path xdg_folder(const char* variable, const char* under_home) {
  if (const char* folder = std::getenv(variable); folder != nullptr && folder[0] == '/') return folder;
  return home_folder().empty() ? std::filesystem::path() : home_folder() / under_home;
}

}  // namespace reelay

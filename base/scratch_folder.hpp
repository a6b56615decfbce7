#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace reelay {

/// A private temporary folder, which goes with all that is in it.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::error_code error;
    const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
    if (!error) create(parent / "reelay-");
  }
  /// Its path is this and a few random letters.
  explicit ScratchFolder(const std::filesystem::path& start) { create(start); }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  /// Empty if the system has no room for one.
  const std::filesystem::path& path() const { return path_; }

 private:
  void create(const std::filesystem::path& start) {
    std::string name = start.string() + "XXXXXX";
    if (::mkdtemp(name.data()) != nullptr) path_ = name;
  }

  std::filesystem::path path_;
};

}  // namespace reelay

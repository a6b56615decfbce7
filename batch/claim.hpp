#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "base/descriptor.hpp"

namespace reelay {

/// The sole right to work on something, among all processes on all machines that share a folder.
/// It is a locked file, so it ends with its process however that dies; the file then stays as a trace.
class Claim {
 public:
  /// Null if another holds it. `subject` is written into the file, for whoever finds the trace.
  static std::unique_ptr<Claim> try_take(const std::filesystem::path& path, std::string_view subject);

  /// Takes over a file that is already locked.
  Claim(std::filesystem::path path, Descriptor file) : path_(std::move(path)), file_(std::move(file)) {}
  /// Removes the file.
  ~Claim();
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace reelay

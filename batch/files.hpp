#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace reelay {

/// Tells one version of a file from another, on any machine that mounts it.
struct FileStamp {
  std::int64_t size = 0;
  std::int64_t modified_ns = 0;  ///< Since 1970.
  bool operator==(const FileStamp&) const = default;
};

/// Nothing unless the path leads to a regular file.
std::optional<FileStamp> stamp_of(const std::filesystem::path& path);

/// XXH3-128 as 32 hexadecimal digits.
std::string digest_of_text(std::string_view text);
std::string digest_of_file(const std::filesystem::path& path);

/// Throws a runtime error: "cannot ACTION PATH: " and the cause in `errno`.
[[noreturn]] void throw_file_error(std::string_view action, const std::filesystem::path& path);

}  // namespace reelay

#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "batch/files.hpp"

namespace reelay {

/// A file that a batch wrote.
struct WrittenFile {
  std::string name;  ///< Without its folder.
  FileStamp stamp;
  std::string digest;
  bool operator==(const WrittenFile&) const = default;
};

/// The last attempt at one output. docs/batch.md describes the file, which is a promise.
struct Record {
  std::string input;  ///< Relative to the output folder, so that both may be moved or mounted elsewhere.
  FileStamp input_stamp;
  std::string settings;
  int status = 0;  ///< As `convert` would exit.
  std::string cause;
  std::int64_t frames = 0;
  std::vector<std::string> warnings;  ///< The notices that every run repeats.
  std::vector<WrittenFile> outputs;   ///< Empty after a failure.
  std::vector<WrittenFile> earlier;   ///< Written by attempts before this one, and so ours to replace.
  bool operator==(const Record&) const = default;
};

/// Nothing if there is no such file, or if it is not a record. Throws a usage error for a later version's.
std::optional<Record> load_record(const std::filesystem::path& path);

/// Replaces the record in one step that survives a power cut. For one writer at a time, whose unfinished
/// copy is `draft_of(path)`.
void save_record(const std::filesystem::path& path, const Record& record);
std::filesystem::path draft_of(const std::filesystem::path& record_path);

}  // namespace reelay

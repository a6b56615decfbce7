#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "pipeline/media/request/names.hpp"

namespace reelay {

/// Bytes on their way to a name that never shows a partial file.
///
/// A file is written as `.NAME.RANDOM.reelay-part` in the same folder, locked with `flock` while its writer
/// lives, and gets its name in `commit`. Devices, named pipes and standard output are written in place.
class OutputFile {
 public:
  /// Throws a usage error if the name is taken and may not be replaced.
  OutputFile(const OutputName& output, bool overwrite);
  /// Removes the temporary file, unless it was committed.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// False for what is written in place.
  bool seekable() const { return !temporary_.empty(); }
  /// Writes the pieces one after another, with few system calls and no copy.
  void write(std::span<const std::span<const std::byte>> pieces);
  void write(std::span<const std::byte> bytes) { write({&bytes, 1}); }
  void seek(std::int64_t position);
  std::int64_t size() const;
  /// Reads back what was written; returns how many bytes there were.
  std::size_t read_at(std::int64_t position, std::span<std::byte> into) const;
  /// Syncs the file and renames it. Without `overwrite`, a file that has appeared meanwhile is left alone.
  void commit();
  /// From any thread: what is stuck, and all that follows, throws.
  void interrupt() noexcept { interrupted_ = true; }

 private:
  void create_temporary();
  void open_in_place();
  void wait_until_writable() const;
  void give_final_name();
  void throw_if_interrupted() const;
  [[noreturn]] void fail(int error) const;

  std::string name_;    ///< For messages.
  std::string target_;  ///< Behind any symbolic links.
  std::string temporary_;
  bool overwrite_;
  Descriptor file_;
  std::atomic<bool> interrupted_ = false;
};

/// Makes the folder's new names survive a power cut, where the file system can.
void sync_folder(const std::filesystem::path& folder);

}  // namespace reelay

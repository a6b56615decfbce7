#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "base/descriptor.hpp"
#include "base/whole_file.hpp"
#include "pipeline/media/request/names.hpp"

namespace reelay {

/// Where an output's bytes go: a `DraftFile`, which gets its name in `commit`, or else a device, a named pipe
/// or standard output, which are written in place. A recording gets its name in `mark_playable` already, and
/// grows under it.
class OutputFile {
 public:
  /// Throws a usage error if the name is taken and may not be replaced.
  OutputFile(const OutputName& output, bool overwrite, bool is_recording = false);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// False for what is written in place.
  bool seekable() const { return draft_.has_value(); }
  /// Whether it is a file that should be playable at any time.
  bool grows() const { return is_recording_ && seekable(); }
  /// Writes the pieces one after another, with few system calls and no copy.
  void write(std::span<const std::span<const std::byte>> pieces);
  void write(std::span<const std::byte> bytes) { write({&bytes, 1}); }
  void seek(std::int64_t position);
  std::int64_t size() const;
  /// Reads back what was written; returns how many bytes there were.
  std::size_t read_at(std::int64_t position, std::span<std::byte> into) const;
  /// For a file that grows: what has been written can be played. From then on it has its name and stays, and
  /// a write that fails cuts it back to here.
  void mark_playable();
  /// For a file that has grown: `fill` writes another, which replaces it once whole. If this throws, the
  /// first is as it was.
  void rewrite(const std::function<void(OutputFile&)>& fill);
  /// Syncs the file and renames it. Without `overwrite`, a file that has appeared meanwhile is left alone.
  void commit();
  /// From any thread: what is stuck, and all that follows, throws.
  void interrupt() noexcept { interrupted_ = true; }

 private:
  int descriptor() const { return draft_ ? draft_->descriptor() : in_place_.get(); }
  void give_name();
  bool still_has_name() const;
  void open_in_place();
  void wait_until_writable() const;
  void throw_if_interrupted() const;
  [[noreturn]] void fail(int error) const;

  std::string name_;  ///< For messages.
  std::string path_;
  bool overwrite_;
  bool is_recording_;
  std::optional<std::int64_t> playable_size_;  ///< Set once a recording has its name.
  std::optional<DraftFile> draft_;
  Descriptor in_place_;
  std::atomic<bool> interrupted_ = false;
};

/// Writes all of an `OutputFile` at once.
void write_whole(const OutputName& output, bool overwrite, std::span<const std::byte> bytes);

}  // namespace reelay

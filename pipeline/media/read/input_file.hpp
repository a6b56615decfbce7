#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "base/descriptor.hpp"
#include "pipeline/media/libav/libav.hpp"
#include "pipeline/media/request/names.hpp"

namespace reelay {

/// A file, a named pipe or standard input for FFmpeg to read. FFmpeg never sees the name, so no name
/// can be taken for a protocol or a pattern.
class InputFile {
 public:
  /// `give_up` is asked while a pipe stays empty. Throws an input error if the file cannot be opened.
  InputFile(const InputName& name, std::function<bool()> give_up);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  AVIOContext* io() const { return io_.get(); }
  bool seekable() const { return seekable_; }
  /// Of a pipe, what has been read so far.
  std::int64_t size() const { return size_; }
  /// Whether a read has found less than there was.
  bool has_shrunk() const { return has_shrunk_; }
  /// The first bytes, as far as they have been read.
  std::span<const std::uint8_t> head() const { return head_; }
  /// At most this many bytes from there on. Empty for a pipe.
  std::string part(std::int64_t position, std::size_t count) const;
  /// At most this many of the last bytes. Empty for a pipe.
  std::string tail(std::size_t count) const;
  /// Throws the runtime error of a read that has failed. FFmpeg often takes one for the end of the file.
  void throw_if_failed() const;

 private:
  int read(std::span<std::uint8_t> into);
  std::int64_t seek(std::int64_t offset, int whence);

  std::string name_;
  std::function<bool()> give_up_;
  Descriptor file_;
  bool seekable_ = false;
  bool has_shrunk_ = false;
  std::int64_t position_ = 0;
  std::int64_t size_ = 0;
  std::array<std::uint8_t, 16> head_{};
  int failure_ = 0;
  AvIo io_;
};

}  // namespace reelay

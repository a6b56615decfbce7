#include "pipeline/media/read/input_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace reelay {

InputFile::InputFile(const InputName& name, std::function<bool()> give_up)
    : name_(name.label()),
      give_up_(std::move(give_up)),
      file_(name.is(InputName::Kind::standard_input)
                ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                : ::open(name.path().c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) {
  struct stat status{};
  if (!file_ || ::fstat(file_.get(), &status) != 0) {
    const int error = errno;
    const bool may_pass = error == EIO || error == EMFILE || error == ENFILE || error == ENOMEM;
    throw Error(may_pass ? Fault::runtime : Fault::input,
                fmt::format("cannot open {}: {}", name_, std::generic_category().message(error)));
  }
  if (S_ISDIR(status.st_mode)) throw Error(Fault::input, fmt::format("{} is a folder, not a video", name_));
  if (::isatty(file_.get()) != 0)
    throw Error(Fault::usage, fmt::format("{} is a terminal, not a video", name_));
  seekable_ = S_ISREG(status.st_mode) && ::lseek(file_.get(), 0, SEEK_CUR) == 0;
  if (seekable_) size_ = status.st_size;
  // A raw frame then takes a few wake-ups instead of fifty. The system may refuse.
  constexpr int pipe_bytes = 1 << 20;
  if (S_ISFIFO(status.st_mode)) ::fcntl(file_.get(), F_SETPIPE_SZ, pipe_bytes);

  const ReadCallback on_read = [](void* self, std::uint8_t* bytes, int count) {
    return static_cast<InputFile*>(self)->read({bytes, static_cast<std::size_t>(count)});
  };
  const SeekCallback on_seek = [](void* self, std::int64_t offset, int whence) {
    return static_cast<InputFile*>(self)->seek(offset, whence);
  };
  io_ = new_io(this, on_read, seekable_ ? on_seek : nullptr);
}

int InputFile::read(std::span<std::uint8_t> into) {
  while (failure_ == 0) {
    constexpr int poll_ms = 50;
    pollfd request{.fd = file_.get(), .events = POLLIN};
    if (!seekable_ && ::poll(&request, 1, poll_ms) <= 0) {
      if (give_up_()) return AVERROR_EXIT;
      continue;
    }
    const ssize_t count = seekable_ ? ::pread(file_.get(), into.data(), into.size(), position_)
                                    : ::read(file_.get(), into.data(), into.size());
    if (count == 0) {
      has_shrunk_ = has_shrunk_ || position_ < size_;
      return AVERROR_EOF;
    }
    if (count < 0) {
      if (errno != EINTR && errno != EAGAIN) failure_ = errno;
      continue;
    }
    if (position_ < std::ssize(head_)) {
      std::copy_n(into.begin(), std::min(count, std::ssize(head_) - position_), head_.begin() + position_);
    }
    position_ += count;
    size_ = std::max(size_, position_);
    return static_cast<int>(count);
  }
  return AVERROR(failure_);
}

std::int64_t InputFile::seek(std::int64_t offset, int whence) {
  if (whence == AVSEEK_SIZE) return size_;
  if (whence == SEEK_CUR) offset += position_;
  if (whence == SEEK_END) offset += size_;
  // Only a damaged index points this far, and the system would refuse to read there.
  constexpr std::int64_t farthest = std::int64_t{1} << 60;
  if (offset < 0 || offset > farthest) return AVERROR(EINVAL);
  return position_ = offset;
}

std::string InputFile::part(std::int64_t position, std::size_t count) const {
  std::string bytes(
      seekable_ && position >= 0 && position < size_ ? std::min<std::size_t>(count, size_ - position) : 0,
      '\0');
  const ssize_t got = ::pread(file_.get(), bytes.data(), bytes.size(), position);
  return got == std::ssize(bytes) ? bytes : "";
}

std::string InputFile::tail(std::size_t count) const {
  return part(size_ - std::min<std::int64_t>(count, size_), count);
}

void InputFile::throw_if_failed() const {
  if (failure_ == 0) return;
  throw Error(Fault::runtime,
              fmt::format("cannot read {}: {}", name_, std::generic_category().message(failure_)));
}

}  // namespace reelay

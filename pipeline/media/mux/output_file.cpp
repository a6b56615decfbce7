#include "pipeline/media/mux/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <filesystem>
#include <system_error>
#include <thread>
#include <tuple>
#include <vector>

#include "base/error.hpp"

namespace reelay {
namespace {

/// How soon a stuck write notices an interruption.
constexpr int write_poll_ms = 50;

Error name_is_taken(const std::string& name) {
  return {Fault::usage, fmt::format("{} already exists; use --overwrite to replace it", name)};
}

std::span<iovec> after_bytes(std::span<iovec> pieces, std::size_t bytes) {
  while (!pieces.empty() && bytes >= pieces.front().iov_len) {
    bytes -= pieces.front().iov_len;
    pieces = pieces.subspan(1);
  }
  if (!pieces.empty()) {
    pieces.front().iov_base = static_cast<std::byte*>(pieces.front().iov_base) + bytes;
    pieces.front().iov_len -= bytes;
  }
  return pieces;
}

/// A pipe is opened anew, so that it can be made non-blocking without changing it for other processes.
Descriptor open_standard_output() {
  struct stat status{};
  if (::fstat(STDOUT_FILENO, &status) == 0 && S_ISFIFO(status.st_mode)) {
    Descriptor pipe(::open("/proc/self/fd/1", O_WRONLY | O_NONBLOCK | O_CLOEXEC));
    if (pipe) return pipe;
  }
  return Descriptor(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
}

}  // namespace

OutputFile::OutputFile(const OutputName& output, bool overwrite, bool is_recording)
    : name_(output.label()), path_(output.text()), overwrite_(overwrite), is_recording_(is_recording) {
  if (output.is(OutputName::Kind::standard_output)) {
    if (::isatty(STDOUT_FILENO) != 0) {
      throw Error(Fault::usage, "standard output is a terminal; redirect it, or name a file");
    }
    in_place_ = open_standard_output();
    if (!in_place_) fail(errno);
    return;
  }
  if (output.is(OutputName::Kind::url))
    throw Error(Fault::usage, fmt::format("{} is a URL, and no file", name_));
  const std::string& name = output.text();
  struct stat existing{};
  const bool exists = ::stat(name.c_str(), &existing) == 0;
  if (!exists && errno != ENOENT) {
    throw Error(Fault::usage,
                fmt::format("cannot write {}: {}", name, std::generic_category().message(errno)));
  }
  if (exists && S_ISDIR(existing.st_mode)) throw Error(Fault::usage, fmt::format("{} is a folder", name));
  if (exists && !S_ISREG(existing.st_mode))
    return;  // Opened by the first write, which may wait for a reader.
  if (exists && !overwrite) throw name_is_taken(name);
  try {
    draft_.emplace(name);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) fail(error.code().value());
    throw Error(Fault::usage, fmt::format("cannot write {}: its folder does not exist", name_));
  }
}

void OutputFile::open_in_place() {
  while (true) {
    in_place_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (in_place_) return;
    const int error = errno;
    std::error_code ignored;
    const bool pipe_has_no_reader = error == ENXIO && std::filesystem::is_fifo(path_, ignored);
    if (!pipe_has_no_reader) fail(error);
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(write_poll_ms));
  }
}

void OutputFile::write(std::span<const std::span<const std::byte>> pieces) {
  if (descriptor() < 0) open_in_place();
  std::vector<iovec> all;
  all.reserve(pieces.size());
  for (const auto piece : pieces) all.push_back({const_cast<std::byte*>(piece.data()), piece.size()});
  for (std::span<iovec> left = all; !left.empty();) {
    throw_if_interrupted();
    const int count = static_cast<int>(std::min<std::size_t>(left.size(), IOV_MAX));
    const ssize_t written = ::writev(descriptor(), left.data(), count);
    if (written >= 0) {
      left = after_bytes(left, written);
    } else if (errno == EAGAIN || errno == EINTR) {
      wait_until_writable();
    } else {
      const int error = errno;
      if (playable_size_) std::ignore = ::ftruncate(descriptor(), *playable_size_);
      fail(error);
    }
  }
}

void OutputFile::wait_until_writable() const {
  pollfd request{.fd = descriptor(), .events = POLLOUT};
  ::poll(&request, 1, write_poll_ms);
}

void OutputFile::seek(std::int64_t position) {
  if (::lseek(descriptor(), position, SEEK_SET) < 0) fail(errno);
}

std::int64_t OutputFile::size() const {
  struct stat status{};
  if (::fstat(descriptor(), &status) != 0) fail(errno);
  return status.st_size;
}

std::size_t OutputFile::read_at(std::int64_t position, std::span<std::byte> into) const {
  const ssize_t count = ::pread(descriptor(), into.data(), into.size(), position);
  if (count < 0) fail(errno);
  return count;
}

void OutputFile::mark_playable() {
  if (!grows()) return;
  if (!playable_size_) give_name();
  playable_size_ = size();
}

void OutputFile::rewrite(const std::function<void(OutputFile&)>& fill) {
  const auto check_name = [this] {
    if (!still_has_name()) throw Error(Fault::runtime, fmt::format("{} has been moved or replaced", name_));
  };
  check_name();
  OutputFile next(OutputName(path_), /*overwrite=*/true);
  fill(next);
  check_name();
  next.commit();
}

bool OutputFile::still_has_name() const {
  struct stat own{};
  struct stat named{};
  return ::fstat(descriptor(), &own) == 0 && ::stat(path_.c_str(), &named) == 0 &&
         own.st_dev == named.st_dev && own.st_ino == named.st_ino;
}

void OutputFile::commit() {
  if (!draft_) return;
  if (!playable_size_) return give_name();
  if (::fdatasync(descriptor()) != 0 && errno != EINVAL) fail(errno);
}

void OutputFile::give_name() {
  try {
    draft_->commit(overwrite_ ? IfTaken::replace : IfTaken::refuse, [this] { throw_if_interrupted(); });
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::file_exists) throw name_is_taken(name_);
    fail(error.code().value());
  }
}

void OutputFile::throw_if_interrupted() const {
  if (interrupted_) fail(ECANCELED);
}

void OutputFile::fail(int error) const {
  const std::string cause = error == EPIPE ? "the pipe was closed" : std::generic_category().message(error);
  throw Error(Fault::runtime, fmt::format("cannot write {}: {}{}", name_, cause,
                                          playable_size_ ? "; what was recorded until then is kept" : ""));
}

void write_whole(const OutputName& output, bool overwrite, std::span<const std::byte> bytes) {
  OutputFile file(output, overwrite);
  file.write(bytes);
  file.commit();
}

}  // namespace reelay

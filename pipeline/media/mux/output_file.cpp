#include "pipeline/media/mux/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>
#include <thread>
#include <vector>

#include "base/error.hpp"

namespace reelay {
namespace {

constexpr std::string_view temporary_suffix = ".reelay-part";
/// How soon a stuck write notices an interruption.
constexpr int write_poll_ms = 50;

Error name_is_taken(const std::string& name) {
  return {Fault::usage, fmt::format("{} already exists; use --overwrite to replace it", name)};
}

/// Also where the last link dangles, so that the link stays and its target is made.
std::string behind_links(std::filesystem::path path) {
  constexpr int most_links = 40;
  for (int link = 0; link < most_links; ++link) {
    std::error_code not_a_link;
    const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

/// Leaves room for the temporary name's additions, and cuts between UTF-8 characters.
std::string shortened_name(std::string name) {
  std::size_t length = std::min<std::size_t>(name.size(), 200);
  while (length > 0 && (static_cast<unsigned char>(name[length]) & 0xC0U) == 0x80U) --length;
  name.resize(length);
  return name;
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

OutputFile::OutputFile(const OutputName& output, bool overwrite)
    : name_(output.label()), target_(output.text()), overwrite_(overwrite) {
  if (output.is(OutputName::Kind::standard_output)) {
    if (::isatty(STDOUT_FILENO) != 0) {
      throw Error(Fault::usage, "standard output is a terminal; redirect it, or name a file");
    }
    file_ = open_standard_output();
    if (!file_) fail(errno);
    return;
  }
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
  target_ = behind_links(name);
  create_temporary();
  if (exists) ::fchmod(file_.get(), existing.st_mode & ACCESSPERMS);
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::create_temporary() {
  const std::filesystem::path target(target_);
  std::random_device random;
  const std::string path =
      target.parent_path() /
      fmt::format(".{}.{:08x}{}", shortened_name(target.filename()), random(), temporary_suffix);
  file_ = Descriptor(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE));
  if (!file_ && errno == ENOENT) {
    throw Error(Fault::usage, fmt::format("cannot write {}: its folder does not exist", name_));
  }
  if (!file_) fail(errno);
  temporary_ = path;
  ::flock(file_.get(), LOCK_EX | LOCK_NB);
}

void OutputFile::open_in_place() {
  while (true) {
    file_ = Descriptor(::open(target_.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (file_) return;
    const int error = errno;
    std::error_code ignored;
    const bool pipe_has_no_reader = error == ENXIO && std::filesystem::is_fifo(target_, ignored);
    if (!pipe_has_no_reader) fail(error);
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(write_poll_ms));
  }
}

void OutputFile::write(std::span<const std::span<const std::byte>> pieces) {
  if (!file_) open_in_place();
  std::vector<iovec> all;
  all.reserve(pieces.size());
  for (const auto piece : pieces) all.push_back({const_cast<std::byte*>(piece.data()), piece.size()});
  for (std::span<iovec> left = all; !left.empty();) {
    throw_if_interrupted();
    const int count = static_cast<int>(std::min<std::size_t>(left.size(), IOV_MAX));
    const ssize_t written = ::writev(file_.get(), left.data(), count);
    if (written >= 0) {
      left = after_bytes(left, written);
    } else if (errno == EAGAIN || errno == EINTR) {
      wait_until_writable();
    } else {
      fail(errno);
    }
  }
}

void OutputFile::wait_until_writable() const {
  pollfd request{.fd = file_.get(), .events = POLLOUT};
  ::poll(&request, 1, write_poll_ms);
}

void OutputFile::seek(std::int64_t position) {
  if (::lseek(file_.get(), position, SEEK_SET) < 0) fail(errno);
}

std::int64_t OutputFile::size() const {
  struct stat status{};
  if (::fstat(file_.get(), &status) != 0) fail(errno);
  return status.st_size;
}

std::size_t OutputFile::read_at(std::int64_t position, std::span<std::byte> into) const {
  const ssize_t count = ::pread(file_.get(), into.data(), into.size(), position);
  if (count < 0) fail(errno);
  return count;
}

void OutputFile::commit() {
  if (temporary_.empty()) return;
  if (::fdatasync(file_.get()) != 0 && errno != EINVAL) fail(errno);
  throw_if_interrupted();
  give_final_name();
  temporary_.clear();
  sync_folder(std::filesystem::path(target_).parent_path() / ".");
}

void OutputFile::give_final_name() {
  const char* from = temporary_.c_str();
  const char* to = target_.c_str();
  if (!overwrite_) {
    if (::renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return;
    if (errno != EEXIST && errno != EINVAL && errno != ENOSYS) fail(errno);
    // Network file systems lack that call, but a hard link never replaces anything either.
    if (::link(from, to) == 0) {
      ::unlink(from);
      return;
    }
    if (errno == EEXIST || ::access(to, F_OK) == 0) throw name_is_taken(name_);
  }
  if (::rename(from, to) != 0) fail(errno);
}

void OutputFile::throw_if_interrupted() const {
  if (interrupted_) fail(ECANCELED);
}

void OutputFile::fail(int error) const {
  const std::string cause = error == EPIPE ? "the pipe was closed" : std::generic_category().message(error);
  throw Error(Fault::runtime, fmt::format("cannot write {}: {}", name_, cause));
}

void sync_folder(const std::filesystem::path& folder) {
  const Descriptor opened(::open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  if (opened) ::fsync(opened.get());
}

}  // namespace reelay

#include "batch/claim.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

#include "batch/files.hpp"

namespace reelay {
namespace {

/// Opens the name afresh, since a network file system may answer `stat` from its cache.
bool still_has_name(const Descriptor& file, const std::filesystem::path& path) {
  const Descriptor named(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat ours{};
  struct stat theirs{};
  return ::fstat(file.get(), &ours) == 0 && ::fstat(named.get(), &theirs) == 0 &&
         ours.st_ino == theirs.st_ino;
}

}  // namespace

std::unique_ptr<Claim> Claim::try_take(const std::filesystem::path& path, std::string_view subject) {
  while (true) {
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE));
    if (!file) throw_file_error("create", path);
    if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
      if (errno == EWOULDBLOCK) return nullptr;
      throw_file_error("lock", path);
    }
    // The last holder may have removed this file between our opening and our locking it.
    if (!still_has_name(file, path)) continue;
    const int number = file.get();
    auto claim = std::make_unique<Claim>(path, std::move(file));
    if (::pwrite(number, subject.data(), subject.size(), 0) < 0) throw_file_error("write", path);
    return claim;
  }
}

Claim::~Claim() { ::unlink(path_.c_str()); }

}  // namespace reelay

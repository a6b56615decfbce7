#include "base/whole_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"

namespace reelay {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_system_error(int error) { throw std::system_error(error, std::generic_category()); }

/// Also where the last link dangles, so that the link stays and its target is made.
fs::path behind_links(fs::path path) {
  constexpr int most_links = 40;
  for (int link = 0; link < most_links; ++link) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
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

std::string random_draft_name(const fs::path& target) {
  return fmt::format(".{}.{:08x}.reelay-part", shortened_name(target.filename()), std::random_device{}());
}

}  // namespace

DraftFile::DraftFile(const fs::path& path, const std::string& draft_name)
    : target_(behind_links(path)),
      draft_(target_.parent_path() / (draft_name.empty() ? random_draft_name(target_) : draft_name)) {
  struct stat existing{};
  const bool exists = ::stat(target_.c_str(), &existing) == 0;
  const mode_t mode = exists ? existing.st_mode & ACCESSPERMS : DEFFILEMODE;
  file_ = Descriptor(::open(draft_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file_) throw_system_error(errno);
  // Gives back what the umask took. Some file systems have no permissions, or no locks.
  if (exists) ::fchmod(file_.get(), mode);
  ::flock(file_.get(), LOCK_EX | LOCK_NB);
}

DraftFile::~DraftFile() {
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void DraftFile::commit(IfTaken if_taken, const std::function<void()>& once_synced) {
  if (::fdatasync(file_.get()) != 0 && errno != EINVAL) throw_system_error(errno);
  if (once_synced) once_synced();
  give_name(draft_, target_, if_taken);
  draft_.clear();
  sync_folder(target_.parent_path() / ".");
}

void give_name(const fs::path& from, const fs::path& to, IfTaken if_taken) {
  if (if_taken == IfTaken::refuse) {
    if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return;
    if (errno != EINVAL && errno != ENOSYS) throw_system_error(errno);
    // Network file systems lack that call, but a hard link never replaces anything either.
    if (::link(from.c_str(), to.c_str()) == 0) {
      ::unlink(from.c_str());
      return;
    }
    if (errno == EEXIST || ::access(to.c_str(), F_OK) == 0) throw_system_error(EEXIST);
  }
  if (::rename(from.c_str(), to.c_str()) != 0) throw_system_error(errno);
}

void sync_folder(const fs::path& folder) {
  const Descriptor opened(::open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  if (opened) ::fsync(opened.get());
}

void replace_file(const std::string& path, std::string_view contents, const std::string& draft_name) {
  const auto failure = [&path](const std::string& cause) {
    return Error(Fault::runtime, fmt::format("cannot write '{}': {}", printable(path), cause));
  };
  try {
    const fs::path target = fs::weakly_canonical(fs::absolute(path));
    if (fs::exists(target) && !fs::is_regular_file(target)) throw failure("it is not an ordinary file");
    fs::create_directories(behind_links(target).parent_path());
    DraftFile draft(target, draft_name);
    while (!contents.empty()) {
      const ssize_t written = ::write(draft.descriptor(), contents.data(), contents.size());
      if (written < 0 && errno != EINTR) throw_system_error(errno);
      if (written > 0) contents.remove_prefix(written);
    }
    draft.commit(IfTaken::replace);
  } catch (const std::system_error& error) {
    throw failure(error.code().message());
  }
}

}  // namespace reelay

#include "batch/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <cerrno>
#include <memory>
#include <vector>

#include "base/descriptor.hpp"
#include "base/error.hpp"

namespace reelay {
namespace {

std::string hexadecimal(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

std::optional<FileStamp> stamp_of(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  // Unsigned, so that a date centuries away wraps instead of overflowing.
  const auto seconds = static_cast<std::uint64_t>(status.st_mtim.tv_sec);
  return FileStamp{status.st_size,
                   static_cast<std::int64_t>(seconds * 1'000'000'000 + status.st_mtim.tv_nsec)};
}

std::string digest_of_text(std::string_view text) {
  return hexadecimal(XXH3_128bits(text.data(), text.size()));
}

std::string digest_of_file(const std::filesystem::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_file_error("read", path);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_128bits_reset(state.get());
  std::vector<char> block(1 << 20);
  while (const ssize_t count = ::read(file.get(), block.data(), block.size())) {
    if (count < 0) throw_file_error("read", path);
    XXH3_128bits_update(state.get(), block.data(), count);
  }
  return hexadecimal(XXH3_128bits_digest(state.get()));
}

void throw_file_error(std::string_view action, const std::filesystem::path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(Fault::runtime, fmt::format("cannot {} {}: {}", action, path.string(), cause));
}

}  // namespace reelay

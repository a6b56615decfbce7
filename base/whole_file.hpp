#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"

// Writing so that a name never shows a partial file. All but `replace_file` throw `std::system_error`, for
// the caller to say what the file was.
namespace reelay {

/// `refuse` fails with `EEXIST`, even if the name is taken at the last moment.
enum class IfTaken : std::uint8_t { refuse, replace };

/// A file on its way to a name. It lies in the same folder, locked with `flock` while its writer lives.
class DraftFile {
 public:
  /// A link at `path` is followed, even a dangling one, and a file there passes on its permissions.
  /// `draft_name` must be free; the default is `.NAME.RANDOM.reelay-part`.
  explicit DraftFile(const std::filesystem::path& path, const std::string& draft_name = {});
  /// Removes the draft, unless it was committed.
  ~DraftFile();
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;

  /// For reading and writing.
  int descriptor() const { return file_.get(); }
  /// Syncs the file, gives it its name and syncs the folder. `once_synced` may throw to call it off.
  /// The descriptor stays open.
  void commit(IfTaken if_taken, const std::function<void()>& once_synced = {});

 private:
  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< Empty once committed.
  Descriptor file_;
};

/// Renames in one step. A link at `to` is not followed.
void give_name(const std::filesystem::path& from, const std::filesystem::path& to, IfTaken if_taken);
/// Makes the folder's new names survive a power cut, where the file system can.
void sync_folder(const std::filesystem::path& folder);

/// Creates missing folders and writes the contents through a `DraftFile`. Throws a runtime error.
void replace_file(const std::string& path, std::string_view contents, const std::string& draft_name = {});

}  // namespace reelay

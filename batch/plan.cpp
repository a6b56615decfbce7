#include "batch/plan.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/url_secrets.hpp"
#include "batch/video_files.hpp"
#include "pipeline/media/job/ladder.hpp"

namespace reelay {
namespace {

namespace fs = std::filesystem;

/// The same for every name of one file.
using FileIdentity = std::pair<dev_t, ino_t>;

/// Leaves the cause in `errno` if there is no such file.
std::optional<FileIdentity> identity_of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

/// A folder to search.
struct Branch {
  fs::path folder;
  fs::path mirror;
  std::set<FileIdentity> above;  ///< From the top down to it: a link to one of these is a loop.
};

class InputFinder {
 public:
  explicit InputFinder(const BatchSources& sources)
      : sources_(sources),
        extension_(extension_for_container(sources.container)),
        here_(fs::current_path()),
        root_(full_path(sources.root)),
        output_folder_(identity_of(sources.output_folder)) {
    plan_.made = std::chrono::system_clock::now();
  }

  void add_folder(const fs::path& folder) {
    if (identity_of(folder) == output_folder_) {
      throw Error(Fault::usage, fmt::format("{} is both an input and the output folder", folder.string()));
    }
    // Links wait for the real folders, so that each is met first under its shortest name.
    links_met_.clear();
    waiting_.push_back({folder, sources_.root.empty() ? fs::path() : under_root(folder)});
    for (; !waiting_.empty(); waiting_.pop_front()) walk(waiting_.front());
  }

  void add_named_file(const fs::path& file) {
    if (begins_as_url(file.native()) && !identity_of(file)) {
      plan_.items.push_back(
          {masked_url(file.native()), "url" + extension_, {}, "a batch reads files, not URLs"});
      return;
    }
    if (InputName(file).sequence()) {
      plan_.items.push_back({file,
                             file.filename().replace_extension(extension_),
                             {},
                             "a batch reads files, not image sequences; 'reelay convert' takes one"});
      return;
    }
    add_file(file, sources_.root.empty() ? file.filename() : under_root(file));
  }

  BatchPlan finish() {
    for (const BatchItem& item : plan_.items) refuse_inputs_as_outputs(item);
    std::erase_if(plan_.items, [this](const BatchItem& item) { return !sources_.shard.holds(item.output); });
    return std::move(plan_);
  }

 private:
  fs::path full_path(const fs::path& path) const { return (here_ / path).lexically_normal(); }

  fs::path under_root(const fs::path& path) const {
    const fs::path relative = full_path(path).lexically_relative(root_);
    if (!relative.empty() && *relative.begin() != "..") return relative;
    throw Error(Fault::usage, fmt::format("{} is not under --root {}", path.string(), sources_.root));
  }

  /// Each link is followed once, since folders that link to each other have countless names.
  void enter(const fs::directory_entry& entry, Branch branch) {
    if (struct stat link{}; ::lstat(entry.path().c_str(), &link) != 0 || !S_ISLNK(link.st_mode)) {
      walk(std::move(branch));
    } else if (links_met_.emplace(link.st_dev, link.st_ino).second) {
      waiting_.push_back(std::move(branch));
    }
  }

  void walk(Branch branch) {
    const fs::path& folder = branch.folder;
    const fs::path& mirror = branch.mirror;
    const std::optional<FileIdentity> identity = identity_of(folder);
    if (!identity || identity == output_folder_ || !branch.above.insert(*identity).second) return;
    std::error_code unreadable;
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, unreadable), {});
    if (unreadable)
      plan_.items.push_back({folder, mirror, {}, "cannot read the folder: " + unreadable.message()});
    std::sort(entries.begin(), entries.end());
    std::vector<std::string> pictures;
    for (const fs::directory_entry& entry : entries) {
      const fs::path name = entry.path().filename();
      const bool hidden = name.native().starts_with('.');
      std::error_code dangling;
      if (entry.is_directory(dangling)) {
        if (!hidden) enter(entry, {entry, mirror / name, branch.above});
      } else if (!hidden && !entry.is_other(dangling) && may_be_video(entry)) {
        add_file(entry, mirror / name);
      } else {
        if (sources_.shard.holds((mirror / name).native())) ++plan_.passed_over;
        if (!hidden && has_picture_extension(name)) pictures.push_back(entry.path());
      }
    }
    if (sources_.shard.holds(mirror.native()))
      std::ranges::move(numbered_among(pictures), std::back_inserter(plan_.sequences));
  }

  void add_file(const fs::path& file, fs::path mirror) {
    if (!paths_taken_.insert(full_path(file)).second) return;
    BatchItem item{.input = file, .output = mirror.replace_extension(extension_).lexically_normal()};
    const std::optional<FileIdentity> identity = identity_of(file);
    const std::optional<FileStamp> stamp = identity ? stamp_of(file) : std::nullopt;
    if (!stamp) {
      item.problem = identity ? "it is not a regular file" : std::generic_category().message(errno);
      plan_.items.push_back(std::move(item));
      return;
    }
    item.stamp = *stamp;
    inputs_.emplace(*identity, plan_.items.size());
    const auto [first, is_first] = outputs_.emplace(item.output, plan_.items.size());
    if (is_first) {
      plan_.items.push_back(std::move(item));
    } else if (const BatchItem& other = plan_.items[first->second]; identity_of(other.input) != identity) {
      const bool same_folder = fs::path(other.input).parent_path() == file.parent_path();
      throw Error(Fault::usage,
                  fmt::format("{} and {} would both become {}; {}", other.input, item.input,
                              (fs::path(sources_.output_folder) / item.output).string(),
                              same_folder ? "rename one" : "use --root to keep their folders apart"));
    }
  }

  void refuse_inputs_as_outputs(const BatchItem& item) const {
    if (!output_folder_ || !item.problem.empty()) return;
    for (const std::string& name :
         ladder_outputs(fs::path(sources_.output_folder) / item.output, sources_.ladder)) {
      const std::optional<FileIdentity> identity = identity_of(name);
      if (!identity || !inputs_.contains(*identity)) continue;
      throw Error(Fault::usage, fmt::format("the output {} is the input {}; choose another folder", name,
                                            plan_.items[inputs_.at(*identity)].input));
    }
  }

  const BatchSources& sources_;
  const std::string extension_;
  const fs::path here_;
  const fs::path root_;
  const std::optional<FileIdentity> output_folder_;
  BatchPlan plan_;
  std::deque<Branch> waiting_;
  std::set<FileIdentity> links_met_;
  std::unordered_set<std::string> paths_taken_;
  // These two lead to places in the plan's items.
  std::map<FileIdentity, std::size_t> inputs_;
  std::unordered_map<std::string, std::size_t> outputs_;
};

}  // namespace

bool Shard::holds(std::string_view output) const {
  if (count == 1) return true;
  return static_cast<int>(std::stoul(digest_of_text(output).substr(0, 8), nullptr, 16) % count) == index;
}

BatchPlan plan_batch(const BatchSources& sources) {
  std::error_code missing;
  if (fs::exists(sources.output_folder, missing) && !fs::is_directory(sources.output_folder, missing)) {
    throw Error(Fault::usage, fmt::format("{} is not a folder", sources.output_folder));
  }
  InputFinder finder(sources);
  // Folders come first, so that a file that is also named keeps its place in the tree.
  std::vector<std::string> files;
  for (const std::string& input : sources.inputs) {
    if (fs::is_directory(input, missing)) {
      finder.add_folder(input);
    } else {
      files.push_back(input);
    }
  }
  for (const std::string& file : files) finder.add_named_file(file);
  return finder.finish();
}

std::string extension_for_container(std::string_view container) {
  const std::map<std::string, std::string> extensions{
      {"", "mp4"}, {"matroska", "mkv"}, {"mpegts", "ts"}, {"yuv4mpegpipe", "y4m"}};
  const std::string name = lower_case(container.substr(container.starts_with('.') ? 1 : 0));
  return "." + (extensions.contains(name) ? extensions.at(name) : name);
}

}  // namespace reelay

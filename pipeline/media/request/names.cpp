#include "pipeline/media/request/names.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string_view>

#include "base/text.hpp"
#include "base/url_secrets.hpp"

namespace reelay {
namespace {

constexpr std::string_view standard_stream_name = "-";
constexpr std::string_view file_scheme = "file://";

/// True for `/dev/videoN` and for links to it, whether or not the device is plugged in.
bool is_video_device(const std::string& name) {
  constexpr std::string_view prefix = "/dev/video";
  std::error_code error;
  const std::string target = std::filesystem::weakly_canonical(name, error);
  if (target.starts_with("/dev/v4l/")) return true;  // Its link is gone while it is unplugged.
  return target.starts_with(prefix) && target.size() > prefix.size() &&
         target.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
}

bool is_taken_by_file(const std::string& name) {
  std::error_code ignored;
  return std::filesystem::exists(name, ignored);
}

/// True for `scheme://...`, unless a file has that name.
bool is_url(const std::string& name) { return begins_as_url(name) && !is_taken_by_file(name); }

std::string scheme_of(const std::string& url) { return url.substr(0, url.find(':')); }

bool names_screen(std::string_view text) { return text == "screen" || text.starts_with("screen:"); }

std::vector<std::string> files_named(const std::string& path, const std::optional<NumberedName>& sequence) {
  if (!sequence) return {path};
  std::vector<std::string> paths;
  try {
    for (const std::int64_t number : sequence->numbers_in_use())
      paths.push_back(sequence->with_number(number));
  } catch (const std::system_error&) {
    return {};  // Whoever opens it names the cause.
  }
  return paths;
}

/// Where the files are only numbers, the folder says what they are.
std::string name_without_number(const NumberedName& sequence) {
  const std::filesystem::path start = sequence.before;
  std::string name = start.filename().string() + sequence.after.substr(0, sequence.after.rfind('.'));
  name.erase(name.find_last_not_of("._- ") + 1);
  std::error_code unknown;
  return name.empty() ? std::filesystem::canonical(start.parent_path() / ".", unknown).filename().string()
                      : name;
}

using FileIdentities = std::set<std::pair<dev_t, ino_t>>;

/// Of the regular files among the paths, or else of the descriptor if that is not negative.
FileIdentities identities_of(const std::vector<std::string>& paths, int descriptor) {
  FileIdentities identities;
  for (const std::string& path : paths) {
    struct stat status{};
    const int result = descriptor >= 0 ? ::fstat(descriptor, &status) : ::stat(path.c_str(), &status);
    if (result == 0 && S_ISREG(status.st_mode)) identities.emplace(status.st_dev, status.st_ino);
  }
  return identities;
}

}  // namespace

bool has_picture_extension(const std::string& path) {
  constexpr std::string_view extensions =
      " .bmp .dpx .exr .j2c .j2k .jfif .jp2 .jpeg .jpg .jxl .pam .pbm .pgm .png .pnm .ppm .qoi .sgi .tga .tif"
      " .tiff .webp ";
  const std::string word = " " + lower_case(std::filesystem::path(path).extension().string()) + " ";
  return extensions.find(word) != std::string_view::npos;
}

std::optional<NumberedName> sequence_name(const std::string& path) {
  return has_picture_extension(path) ? NumberedName::parse(path) : std::nullopt;
}

InputName::InputName(std::string text) : text_(std::move(text)) {
  if (text_ == demo_name) {
    kind_ = Kind::demo;
  } else if (text_ == standard_stream_name) {
    kind_ = Kind::standard_input;
  } else if (names_screen(text_) && !is_taken_by_file(text_)) {
    kind_ = Kind::screen;
  } else if (!is_url(text_)) {
    kind_ = is_video_device(text_) ? Kind::camera : Kind::file;
    path_ = text_;
  } else if (text_.starts_with(file_scheme)) {
    path_ = percent_decoded(text_.substr(file_scheme.size()));
  } else {
    kind_ = Kind::url;
  }
  if (is(Kind::file) && !is_taken_by_file(path_)) sequence_ = sequence_name(path_);
}

InputName InputName::of_file(std::string path) {
  InputName name;
  name.text_ = path;
  name.path_ = std::move(path);
  return name;
}

InputName InputName::of_picture(std::string text) {
  if (!names_screen(text)) return InputName(std::move(text));
  InputName name;
  name.kind_ = Kind::screen;
  name.text_ = std::move(text);
  return name;
}

std::string InputName::scheme() const { return is(Kind::url) ? scheme_of(text_) : ""; }

std::vector<std::string> InputName::files() const { return files_named(path_, sequence_); }

std::string InputName::short_name() const {
  if (sequence_) return name_without_number(*sequence_);
  if (!path_.empty()) return std::filesystem::path(path_).stem();
  if (!is(Kind::url)) return label();
  const std::string masked = label();
  const std::size_t host = masked.find("://") + 3;
  const std::size_t user = masked.rfind('@', masked.find('/', host));
  return masked.substr(user == std::string::npos ? host : user + 1);
}

std::string InputName::label() const {
  return is(Kind::standard_input) ? "standard input" : printable(path_.empty() ? masked_url(text_) : path_);
}

OutputName::OutputName(std::string text) : text_(std::move(text)) {
  if (text_ == standard_stream_name || text_ == "/dev/stdout") {
    kind_ = Kind::standard_output;
  } else if (begins_as_url(text_)) {
    kind_ = Kind::url;
  } else if (is_video_device(text_)) {
    kind_ = Kind::virtual_camera;
  }
}

std::string OutputName::scheme() const { return is(Kind::url) ? scheme_of(text_) : ""; }

std::string OutputName::label() const {
  return is(Kind::standard_output) ? "standard output" : printable(masked_url(text_));
}

bool is_same_file(const InputName& input, const OutputName& output, bool output_is_sequence) {
  const FileIdentities written = identities_of(
      files_named(output.text(), output_is_sequence ? sequence_name(output.text()) : std::nullopt),
      output.is(OutputName::Kind::standard_output) ? STDOUT_FILENO : -1);
  return !written.empty() &&
         std::ranges::any_of(
             identities_of(input.files(), input.is(InputName::Kind::standard_input) ? STDIN_FILENO : -1),
             [&](const auto& identity) { return written.contains(identity); });
}

}  // namespace reelay

#include "pipeline/media/request/names.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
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

}  // namespace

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

std::string InputName::short_name() const {
  if (!path_.empty()) return std::filesystem::path(path_).stem();
  const std::string masked = label();
  if (!is(Kind::url)) return masked;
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

bool is_same_file(const InputName& input, const OutputName& output) {
  struct stat in{};
  struct stat out{};
  const int in_result = input.is(InputName::Kind::standard_input) ? ::fstat(STDIN_FILENO, &in)
                                                                  : ::stat(input.path().c_str(), &in);
  const int out_result = output.is(OutputName::Kind::standard_output) ? ::fstat(STDOUT_FILENO, &out)
                                                                      : ::stat(output.text().c_str(), &out);
  return in_result == 0 && out_result == 0 && S_ISREG(in.st_mode) && in.st_dev == out.st_dev &&
         in.st_ino == out.st_ino;
}

}  // namespace reelay

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/numbered_name.hpp"
#include "base/url_secrets.hpp"

// What an INPUT or OUTPUT is gets decided here, once, where the user's text comes in.
namespace reelay {

/// As an input.
inline constexpr const char* demo_name = "demo";

/// Whether it ends as the files of an image sequence do: `.png`, `.dpx`, `.exr`...
bool has_picture_extension(const std::string& path);
/// Of a picture's path with a place for a number.
std::optional<NumberedName> sequence_name(const std::string& path);

class InputName {
 public:
  /// A `file` may also be a named pipe or an image sequence, or not exist.
  enum class Kind : std::uint8_t { file, standard_input, url, camera, screen, demo };

  /// None yet.
  InputName() = default;
  /// As a user writes it. `demo` and `-` win over files, and a file over a URL, `screen` or a sequence.
  explicit InputName(std::string text);
  /// A file, whatever it is called.
  static InputName of_file(std::string path);
  /// As a chain names it, where `screen` too wins over a file.
  static InputName of_picture(std::string text);

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  /// A camera or the screen.
  bool is_captured() const { return is(Kind::camera) || is(Kind::screen); }
  bool empty() const { return text_.empty(); }
  /// "rtsp" for such a URL; empty for the other kinds.
  std::string scheme() const;
  /// As it was typed.
  const std::string& text() const { return text_; }
  /// Of a file or a camera, also where the text is a `file://` URL. Empty for the other kinds.
  const std::string& path() const { return path_; }
  /// Set if the path stands for numbered pictures.
  const std::optional<NumberedName>& sequence() const { return sequence_; }
  /// The path, or those that the sequence has now.
  std::vector<std::string> files() const;
  /// For messages.
  std::string label() const;
  /// For writing on its frames: a file's without folder, number and extension.
  std::string short_name() const;

  /// Returns what `open` does. A server's refusal may repeat a key, which is masked in the error.
  template <class Open>
  auto keeping_secrets(const Open& open) const {
    try {
      return open();
    } catch (const Error& error) {
      if (!is(Kind::url)) throw;
      throw Error(error.fault(), without_secrets_of(text_, error.what()));
    }
  }

  bool operator==(const InputName&) const = default;

 private:
  Kind kind_ = Kind::file;
  std::string text_;
  std::string path_;
  std::optional<NumberedName> sequence_;
};

class OutputName {
 public:
  /// A `file` may also be a named pipe or a device, which shows only when it is opened.
  enum class Kind : std::uint8_t { file, standard_output, virtual_camera, url };

  /// None yet.
  OutputName() = default;
  /// As a user writes it.
  explicit OutputName(std::string text);

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool empty() const { return text_.empty(); }
  /// "rtmp" for such a URL; empty for the other kinds.
  std::string scheme() const;
  /// As it was typed, which is the path of a file or a virtual camera.
  const std::string& text() const { return text_; }
  /// For messages.
  std::string label() const;

 private:
  Kind kind_ = Kind::file;
  std::string text_;
};

/// Whether both lead to one regular file, through any link, spelling or redirection. Of a sequence,
/// any frame counts.
bool is_same_file(const InputName& input, const OutputName& output, bool output_is_sequence = false);

}  // namespace reelay

#pragma once

#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>

namespace reelay {

/// The whole of a file or pipe. Throws a usage error with the cause alone, for the caller to say what the
/// file was, if it cannot be read or holds more than `max_bytes`.
std::string read_small_file(const std::string& path, std::size_t max_bytes);

/// Throws a usage error with the cause alone, if the encoding is unknown or the bytes are not in it.
std::string converted_to_utf8(std::string bytes, const char* encoding);

/// Gives a text's lines once, to a `for` loop, and holds only the current one.
class TextLines {
 public:
  struct Cursor {
    const std::string& operator*() const { return lines->line_; }
    void operator++() const { lines->advance(); }
    bool operator==(std::default_sentinel_t /*end*/) const { return lines->ended_; }
    TextLines* lines;
  };

  explicit TextLines(std::string text) : text_(std::move(text)) { advance(); }
  Cursor begin() { return {this}; }
  static std::default_sentinel_t end() { return {}; }

 private:
  void advance();

  std::string text_;
  std::size_t next_ = 0;
  std::string line_;
  bool ended_ = false;
};

/// The lines of text as editors save it: UTF-8, UTF-16 or UTF-32, with or without a byte order mark, and any
/// line ending. Wide encodings become UTF-8, and other bytes stay as they are. Throws a usage error for
/// binary data.
TextLines text_lines(std::string_view bytes);

}  // namespace reelay

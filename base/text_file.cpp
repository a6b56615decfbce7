#include "base/text_file.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/error.hpp"

namespace reelay {
namespace {

struct StreamCloser {
  void operator()(std::FILE* stream) const { static_cast<void>(std::fclose(stream)); }
};
using OwnedStream = std::unique_ptr<std::FILE, StreamCloser>;

/// Null for UTF-8 and other encodings of single bytes.
const char* wide_encoding(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xff\xfe")) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff")) return "UTF-16BE";
  // Without a mark, the zero half of a first ASCII character tells.
  if (bytes.size() < 2 || (bytes[0] == 0) == (bytes[1] == 0)) return nullptr;
  return bytes[1] == 0 ? "UTF-16LE" : "UTF-16BE";
}

}  // namespace

std::string converted_to_utf8(std::string bytes, const char* encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw Error(Fault::usage, fmt::format("this system cannot read {}; save it as UTF-8", encoding));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text(4 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter.get(), &from, &unread, &to, &room);
  if (unread > 0)
    throw Error(Fault::usage, fmt::format("it is not a text file in {}, or its text is damaged", encoding));
  text.resize(text.size() - room);
  return text;
}

std::string read_small_file(const std::string& path, std::size_t max_bytes) {
  const OwnedStream stream(std::fopen(path.c_str(), "re"));
  std::string bytes;
  std::array<char, 4096> block{};
  while (stream && std::feof(stream.get()) == 0 && std::ferror(stream.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream.get()));
    if (bytes.size() > max_bytes) {
      throw Error(Fault::usage, fmt::format("it is larger than the limit of {:g} MiB",
                                            static_cast<double>(max_bytes) / (1 << 20)));
    }
  }
  if (!stream || std::ferror(stream.get()) != 0)
    throw Error(Fault::usage, std::generic_category().message(errno));
  return bytes;
}

void TextLines::advance() {
  const std::string_view rest = std::string_view(text_).substr(next_);
  ended_ = rest.empty();
  line_ = rest.substr(0, rest.find_first_of("\r\n"));
  const std::string_view after = rest.substr(line_.size());
  next_ += line_.size() + (after.starts_with("\r\n") ? 2 : std::min<std::size_t>(after.size(), 1));
}

TextLines text_lines(std::string_view bytes) {
  const char* encoding = wide_encoding(bytes);
  std::string text =
      encoding != nullptr ? converted_to_utf8(std::string(bytes), encoding) : std::string(bytes);
  if (text.find('\0') != std::string::npos) throw Error(Fault::usage, "it is not a text file");

  constexpr std::string_view byte_order_mark = "\ufeff";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  if (text.ends_with('\x1a')) text.pop_back();  // DOS's end of file.
  return TextLines(std::move(text));
}

}  // namespace reelay

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace reelay {

/// The whole of a file or pipe. Throws a usage error with the cause alone, for the caller to say what the
/// file was, if it cannot be read or holds more than `max_bytes`.
std::string read_small_file(const std::string& path, std::size_t max_bytes);

/// The lines of text as editors save it: UTF-8, UTF-16 or UTF-32, with or without a byte order mark, and any
/// line ending. Wide encodings become UTF-8, and other bytes stay as they are. Throws a usage error for
/// binary data.
std::vector<std::string> text_lines(std::string_view bytes);

}  // namespace reelay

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

/// Creates missing folders and replaces the file in one step, so that a failure leaves the old one whole.
/// A link is followed, and permissions are kept. Throws a runtime error.
/// `draft_name`, which must be free, is the file's name until then; the default is a random one.
void replace_file(const std::string& path, std::string_view contents, std::string draft_name = {});

}  // namespace reelay

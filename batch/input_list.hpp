#pragma once

#include <span>
#include <string>
#include <vector>

namespace reelay {

/// The names in a list file, or in `-` (standard input): one a line, in any encoding that `text_lines` reads.
/// Blank lines, `#` comments, quotes and spaces around a name are dropped, unless a file is named just so.
/// A relative name that does not exist is looked for beside the list. Throws a usage error.
std::vector<std::string> read_input_list(const std::string& path);

/// Text that `read_input_list` reads back as these names, which hold no line breaks.
std::string input_list_text(std::span<const std::string> names);

}  // namespace reelay

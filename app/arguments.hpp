#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/command.hpp"

namespace reelay {

/// Hands the arguments to the options that the command declares. False if they asked for help, which has then
/// been printed. Throws a usage error that names the cause and the nearest valid name.
bool parse_arguments(Command& command, std::string_view name, std::string_view summary,
                     std::vector<std::string> arguments);

bool names_a_file(const std::string& argument);

}  // namespace reelay

#pragma once

// For .cpp files only: nlohmann/json is slow to compile.
#include <nlohmann/json.hpp>

#include "app/console.hpp"

namespace reelay {

using Json = nlohmann::ordered_json;

/// One line of ASCII. Bytes of a name that are not UTF-8 become U+FFFD.
inline void print_json(const Json& json) {
  print_result(json.dump(-1, ' ', true, Json::error_handler_t::replace));
}

}  // namespace reelay

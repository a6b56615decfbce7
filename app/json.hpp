#pragma once

// For .cpp files only: nlohmann/json is slow to compile.
#include <nlohmann/json.hpp>

#include "app/console.hpp"
#include "base/url_secrets.hpp"

namespace reelay {

using Json = nlohmann::ordered_json;

/// One line of ASCII. Bytes of a name that are not UTF-8 become U+FFFD, and the secrets in URLs are masked.
inline void print_json(Json json) {
  for (std::vector<Json*> left{&json}; !left.empty();) {
    Json& value = *left.back();
    left.pop_back();
    if (value.is_string()) value = with_urls_masked(value.get_ref<const std::string&>());
    if (!value.is_structured()) continue;
    for (Json& member : value) left.push_back(&member);
  }
  print_verbatim(json.dump(-1, ' ', true, Json::error_handler_t::replace));
}

}  // namespace reelay

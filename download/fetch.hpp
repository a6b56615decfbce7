#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>

namespace reelay {

struct FetchOptions {
  std::size_t max_bytes = 0;
  std::function<void(std::size_t bytes_so_far)> progress;
  std::stop_token stop;
};

/// What an `https`, `http` or `file` URL holds. Throws a runtime error with the cause alone, also when
/// stopped.
std::string fetch(const std::string& url, const FetchOptions& options);

}  // namespace reelay

#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "app/console.hpp"

namespace reelay {

/// Holds notices back, so that a job that cannot start prints its one error alone. Thread-safe.
class Notices {
 public:
  void add(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    lines_.push_back(line);
  }

  void print_new() {
    const std::scoped_lock lock(mutex_);
    for (; printed_ < lines_.size(); ++printed_) print_message(lines_[printed_]);
  }

  std::vector<std::string> all() const {
    const std::scoped_lock lock(mutex_);
    return lines_;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<std::string> lines_;
  std::size_t printed_ = 0;
};

}  // namespace reelay

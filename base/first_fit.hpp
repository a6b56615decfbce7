#pragma once

#include <algorithm>
#include <cstddef>
#include <map>

namespace reelay {

/// Hands out offsets into a block that grows as needed.
class FirstFit {
 public:
  std::size_t take(std::size_t length) {
    std::size_t offset = 0;
    for (const auto& [start, taken] : taken_) {
      if (start - offset >= length) break;
      offset = start + taken;
    }
    taken_[offset] = length;
    size_ = std::max(size_, offset + length);
    return offset;
  }
  void release(std::size_t offset) { taken_.erase(offset); }
  std::size_t size() const { return size_; }

 private:
  std::map<std::size_t, std::size_t> taken_;
  std::size_t size_ = 0;
};

}  // namespace reelay

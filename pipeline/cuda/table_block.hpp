#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "pipeline/cuda/runtime.hpp"

namespace reelay::cuda {

/// A plan's tables, in one block of device memory. It outlasts the plan, since an edit changes few of them.
class TableBlock {
 public:
  /// For the next plan.
  void start();

  /// `pointer` stays where it is until `upload`, which points it at the values.
  template <class Stored, class Value>
  void add(const Stored*& pointer, std::span<const Value> values) {
    append(std::as_bytes(values));
    share_last(pointer);
  }

  template <class Stored>
  void share_last(const Stored*& pointer) {
    placements_.emplace_back([&pointer, offset = last_](const std::byte* block) {
      pointer = reinterpret_cast<const Stored*>(block + offset);
    });
  }

  void upload(cudaStream_t stream);

 private:
  void append(std::span<const std::byte> table);

  DeviceBuffer buffer_;
  std::vector<std::byte> bytes_;
  std::size_t uploaded_ = 0;  ///< How many of those, from the first on, the device has too.
  std::size_t last_ = 0;      ///< Where the last table starts.
  std::size_t end_ = 0;
  std::vector<std::function<void(const std::byte*)>> placements_;
};

}  // namespace reelay::cuda

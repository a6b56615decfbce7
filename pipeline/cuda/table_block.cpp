#include "pipeline/cuda/table_block.hpp"

#include <algorithm>
#include <cstring>

#include "filters/core/picture/geometry.hpp"

namespace reelay::cuda {

void TableBlock::start() {
  last_ = end_ = 0;
  placements_.clear();
}

void TableBlock::append(std::span<const std::byte> table) {
  last_ = end_;
  end_ += round_up(table.size(), sizeof(float4));
  bytes_.resize(std::max(bytes_.size(), end_));
  if (table.empty() || std::memcmp(&bytes_[last_], table.data(), table.size()) == 0) return;
  std::memcpy(&bytes_[last_], table.data(), table.size());
  uploaded_ = std::min(uploaded_, last_);
}

void TableBlock::upload(cudaStream_t stream) {
  if (end_ == 0) return;
  if (!buffer_.suits(end_)) uploaded_ = 0;
  std::byte* block = buffer_.reserve(end_, stream);
  if (uploaded_ < end_) {
    // From pageable memory, so the call has read it all by the time it returns.
    check(cudaMemcpyAsync(block + uploaded_, &bytes_[uploaded_], end_ - uploaded_, cudaMemcpyHostToDevice,
                          stream),
          "cudaMemcpyAsync");
    uploaded_ = end_;
  }
  for (const auto& place : placements_) place(block);
}

}  // namespace reelay::cuda

#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "pipeline/frame.hpp"

namespace reelay {

/// Recycles frame-sized buffers of one kind of memory. Thread-safe; buffers may outlive the pool.
///
/// A request never waits, since a decoder that waits for a buffer can deadlock. The queues between threads
/// bound how many are in use, and buffers of a size that is no longer asked for are freed.
class FramePool {
 public:
  /// Returns memory aligned to 64 bytes, whose deleter frees it, or throws.
  using Allocate = std::function<std::shared_ptr<std::byte>(std::size_t bytes)>;

  /// Of ordinary host memory.
  FramePool();
  FramePool(Memory memory, Allocate allocate);

  /// Of the same memory, with buffers of its own.
  FramePool another() const;

  Memory memory() const;
  std::shared_ptr<std::byte> take_buffer(std::size_t bytes);
  /// A frame laid out by `block_view`, for the caller to fill.
  Frame take_frame(const FrameFormat& format);
  /// The same with another frame's format, time, extras and trace.
  Frame take_frame_like(const Frame& model);
  /// The same with its pixels too. Both must be in host memory.
  Frame take_copy(const Frame& frame);
  /// In use and idle together.
  std::size_t allocated_bytes() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace reelay

#include "pipeline/frame_pool.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <list>
#include <mutex>
#include <utility>

#include "base/error.hpp"

namespace reelay {
namespace {

/// Requests after which a buffer that none of them took is freed.
constexpr std::int64_t idle_limit = 256;
/// The same when the pool is about to grow, as it does at every step of a dragged size.
constexpr std::int64_t idle_limit_when_growing = 16;

std::shared_ptr<std::byte> allocate_pageable(std::size_t bytes) {
  // A tile touches a short piece of many rows, and so of many small pages.
  constexpr std::size_t huge_page = 2 << 20;
  const std::size_t alignment = bytes > huge_page / 2 ? huge_page : 64;
  auto* memory = static_cast<std::byte*>(std::aligned_alloc(alignment, round_up(bytes, alignment)));
  if (memory == nullptr)
    throw Error(Fault::runtime, fmt::format("out of memory for a frame of {} bytes", bytes));
  if (alignment == huge_page) madvise(memory, round_up(bytes, alignment), MADV_HUGEPAGE);  // Only a wish.
  return {memory, std::free};
}

}  // namespace

struct FramePool::State {
  struct Buffer {
    std::shared_ptr<std::byte> memory;
    std::size_t bytes = 0;
    std::int64_t returned_at = 0;  ///< A value of `requests`.
  };
  // Lists, because splicing lets a buffer come back without allocating or throwing.
  using Buffers = std::list<Buffer>;

  Buffers::iterator take(std::size_t bytes) {
    Buffers stale;  // Freed outside the lock: freeing pinned memory waits for the GPU.
    {
      const std::scoped_lock lock(mutex);
      ++requests;
      const auto found = std::ranges::find(idle, bytes, &Buffer::bytes);
      const bool reused = found != idle.end();
      if (reused) in_use.splice(in_use.begin(), idle, found);
      const std::int64_t limit = reused ? idle_limit : idle_limit_when_growing;
      while (!idle.empty() && requests - idle.back().returned_at > limit) {
        allocated_bytes -= idle.back().bytes;
        stale.splice(stale.begin(), idle, std::prev(idle.end()));
      }
      if (reused) return in_use.begin();
    }
    stale.clear();
    Buffer fresh{allocate(bytes), bytes};
    const std::scoped_lock lock(mutex);
    in_use.push_front(std::move(fresh));
    allocated_bytes += bytes;
    return in_use.begin();
  }

  void give_back(Buffers::iterator buffer) {
    const std::scoped_lock lock(mutex);
    buffer->returned_at = requests;
    idle.splice(idle.begin(), in_use, buffer);
  }

  Memory memory = Memory::pageable;
  Allocate allocate;
  std::atomic<std::size_t> allocated_bytes = 0;
  std::mutex mutex;
  Buffers in_use;
  Buffers idle;  ///< The most recently returned first, as it may still be in cache.
  std::int64_t requests = 0;
};

FramePool::FramePool() : FramePool(Memory::pageable, allocate_pageable) {}

FramePool::FramePool(Memory memory, Allocate allocate) : state_(std::make_shared<State>()) {
  state_->memory = memory;
  state_->allocate = std::move(allocate);
}

FramePool FramePool::another() const { return {state_->memory, state_->allocate}; }

Memory FramePool::memory() const { return state_->memory; }

std::size_t FramePool::allocated_bytes() const { return state_->allocated_bytes; }

std::shared_ptr<std::byte> FramePool::take_buffer(std::size_t bytes) {
  const auto buffer = state_->take(bytes);
  return {buffer->memory.get(), [state = state_, buffer](std::byte*) { state->give_back(buffer); }};
}

Frame FramePool::take_frame(const FrameFormat& format) {
  const std::size_t bytes = block_bytes(format);
  // Encoders' vector code may read a little past the last row.
  constexpr std::size_t slack = 64;
  const std::shared_ptr<std::byte> buffer = take_buffer(bytes + slack);
  return {.format = format,
          .view = block_view(format, buffer.get()),
          .memory = memory(),
          .block = {buffer.get(), bytes},
          .owner = buffer};
}

Frame FramePool::take_frame_like(const Frame& model) {
  Frame frame = take_frame(model.format);
  frame.time = model.time;
  frame.extras = model.extras;
  frame.joined = model.joined;
  frame.trace = model.trace;
  frame.paused = model.paused;
  frame.sought = model.sought;
  return frame;
}

Frame FramePool::take_copy(const Frame& frame) {
  Frame copy = take_frame_like(frame);
  copy_pixels(frame.format, frame.view, copy.view);
  return copy;
}

}  // namespace reelay

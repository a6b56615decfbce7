#include "pipeline/media/libav/pooled_buffers.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <algorithm>
#include <array>
#include <memory>

namespace reelay {
namespace {

constexpr std::size_t plane_alignment = 64;

// A buffer's opaque pointer is the only thing that can be read safely from a stranger's buffer, so it serves
// as the mark of pinned memory. The pool's handle therefore lives just in front of the data.
using PoolHandle = std::shared_ptr<std::byte>;
char pinned_mark;

void return_to_pool(void* /*mark*/, std::uint8_t* data) {
  auto* stored = reinterpret_cast<PoolHandle*>(data - plane_alignment);
  const PoolHandle last = std::move(*stored);
  std::destroy_at(stored);
}

/// Widens all planes together, since decoders rely on the ratios of their pitches.
std::array<int, 4> aligned_pitches(AVPixelFormat format, int width) {
  std::array<int, 4> pitches{};
  for (;; width += width & -width) {
    succeed(av_image_fill_linesizes(pitches.data(), format, width), "lay out a picture");
    if (std::ranges::all_of(pitches, [](int pitch) { return pitch % plane_alignment == 0; })) return pitches;
  }
}

}  // namespace

AvBuffer take_pooled_buffer(FramePool& pool, std::size_t bytes) {
  PoolHandle handle = pool.take_buffer(plane_alignment + bytes);
  std::byte* start = handle.get();
  AvBuffer buffer(allocated(av_buffer_create(reinterpret_cast<std::uint8_t*>(start + plane_alignment), bytes,
                                             return_to_pool,
                                             pool.memory() == Memory::pinned ? &pinned_mark : nullptr, 0)));
  std::construct_at(reinterpret_cast<PoolHandle*>(start), std::move(handle));
  return buffer;
}

void allocate_pooled_picture(FramePool& pool, AVCodecContext& decoder, AVFrame& frame) {
  const auto format = static_cast<AVPixelFormat>(frame.format);
  int width = frame.width;
  int height = frame.height;
  std::array<int, AV_NUM_DATA_POINTERS> least_alignment{};
  avcodec_align_dimensions2(&decoder, &width, &height, least_alignment.data());
  const std::array<int, 4> pitches = aligned_pitches(format, width);
  std::array<std::ptrdiff_t, 4> wide_pitches{};
  std::ranges::copy(pitches, wide_pitches.begin());
  std::array<std::size_t, 4> sizes{};
  succeed(av_image_fill_plane_sizes(sizes.data(), format, height, wide_pitches.data()), "lay out a picture");

  // Decoders may touch this much beyond a plane.
  constexpr std::size_t spare = 16 + 63;
  std::array<std::size_t, 5> offsets{};
  for (std::size_t plane = 0; plane < sizes.size(); ++plane) {
    offsets[plane + 1] =
        offsets[plane] + (sizes[plane] > 0 ? round_up(sizes[plane] + spare, plane_alignment) : 0);
  }
  frame.buf[0] = take_pooled_buffer(pool, offsets.back()).release();
  for (std::size_t plane = 0; plane < sizes.size() && sizes[plane] > 0; ++plane) {
    frame.data[plane] = frame.buf[0]->data + offsets[plane];
    frame.linesize[plane] = pitches[plane];
  }
  frame.extended_data = frame.data;
}

std::span<std::byte> pinned_block(const AVFrame& frame) {
  const AVBufferRef* buffer = frame.buf[0];
  if (buffer == nullptr || frame.buf[1] != nullptr || av_buffer_get_opaque(buffer) != &pinned_mark) return {};
  return {reinterpret_cast<std::byte*>(buffer->data), buffer->size};
}

}  // namespace reelay

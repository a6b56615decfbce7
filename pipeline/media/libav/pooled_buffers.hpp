#pragma once

#include "pipeline/frame_pool.hpp"
#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// Host memory from a pool as one of FFmpeg's buffers, aligned to 64 bytes.
AvBuffer take_pooled_buffer(FramePool& pool, std::size_t bytes);

/// What `get_buffer2` must do, with all planes in one pooled buffer.
void allocate_pooled_picture(FramePool& pool, AVCodecContext& decoder, AVFrame& frame);

/// The one pinned buffer that holds all of the frame's planes, or an empty span.
std::span<std::byte> pinned_block(const AVFrame& frame);

}  // namespace reelay

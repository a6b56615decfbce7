#pragma once

#include "pipeline/frame_pool.hpp"
#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// Reads the pictures after a y4m header straight into pooled buffers. FFmpeg would take fresh memory for
/// each, and would not tell of a last one that is cut.
class Y4mPackets {
 public:
  /// `input` has just read the header. It and `pool` must outlive this.
  Y4mPackets(const AVFormatContext& input, FramePool& pool);

  /// As `av_read_frame`.
  int read(AVPacket& packet);
  /// To this frame, or to the last. False if frames differ in length.
  bool seek(std::int64_t frame);

  bool was_cut() const { return was_cut_; }
  std::int64_t bad_markers() const { return bad_markers_; }

 private:
  bool find_marker();

  AVIOContext* io_;
  FramePool& pool_;
  int picture_bytes_;
  std::int64_t first_position_;
  std::int64_t next_frame_ = 0;
  std::int64_t bad_markers_ = 0;
  bool was_cut_ = false;
};

}  // namespace reelay

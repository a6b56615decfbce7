#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/media/libav/frame_notes.hpp"
#include "pipeline/media/libav/pixel_formats.hpp"
#include "pipeline/media/read/reader.hpp"

namespace reelay {

/// Turns decoded pictures into frames: settles their tags, and copies pixels only if their format is rare.
class FrameImporter {
 public:
  /// `stream` has what the container says of the pictures, and `tags` its colour tags; neither is kept.
  /// `backend` may be null unless pictures come from NVDEC.
  FrameImporter(const AVStream& stream, const AVCodecParameters& tags, ColorOverride override,
                std::shared_ptr<Backend> backend);

  /// The frame's time is the caller's to set.
  Frame import(AvFrame picture);
  /// What had to be assumed about the first picture.
  const std::vector<std::string>& assumptions() const { return assumptions_; }

 private:
  FrameFormat describe(const AVFrame& picture, const PixelFormat& pixels);
  ColorTags settle_color(const AVFrame& picture, const PixelFormat& pixels);
  Orientation settle_orientation(const AVFrame& picture);
  std::shared_ptr<const FrameNotes> collect_notes(const AVFrame& picture, const ColorTags& color);
  void assume(std::string assumption);

  AvParameters tags_;
  AVRational container_aspect_;
  std::array<std::uint32_t, 4> crop_;
  ColorOverride override_;
  std::shared_ptr<Backend> backend_;
  FramePool own_pool_;
  Repacker repacker_;
  std::optional<Orientation> container_orientation_;
  Orientation bitstream_orientation_;
  std::shared_ptr<const FrameNotes> notes_;  ///< The latest frame's.
  std::vector<std::string> assumptions_;
  int peak_nits_ = 0;  ///< The first that is told holds, so that the brightness never jumps.
  bool first_ = true;
};

}  // namespace reelay

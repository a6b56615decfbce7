#pragma once

#include "filters/core/picture/frame_view.hpp"
#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// How the pipeline sees one of FFmpeg's pixel formats.
struct PixelMatch {
  PixelFormat pixels;
  /// The same bytes. Otherwise `pixels` is the nearest planar format that loses nothing, a `Repacker` away.
  bool exact = false;
};

PixelMatch match_pixels(AVPixelFormat format);
/// True for the formats that imply full range.
bool is_jpeg_format(AVPixelFormat format);

/// The frame's planes in the pipeline's order, which differs from FFmpeg's for planar RGB.
FrameView view_of(const AVFrame& frame, const PixelFormat& pixels);
void set_planes(AVFrame& frame, const PixelFormat& pixels, const FrameView& view);

/// Left, if it is unspecified.
void set_siting(ColorTags& color, AVChromaLocation location);
AVChromaLocation chroma_location(const ColorTags& color);

/// Converts between a rare pixel format and its planar match, in host memory. Matrix and range stay.
class Repacker {
 public:
  void unpack(const AVFrame& from, const PixelFormat& pixels, const FrameView& to);
  void pack(const PixelFormat& pixels, const FrameView& from, AVFrame& to);

 private:
  void scale(const AVFrame& from, AVFrame& to);

  AvScaler scaler_;
};

}  // namespace reelay

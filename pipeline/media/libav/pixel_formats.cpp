#include "pipeline/media/libav/pixel_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace reelay {
namespace {

static_assert(std::endian::native == std::endian::little);

struct PackedFormat {
  AVPixelFormat format;
  Packing packing;
};

/// The formats besides the planar ones that the filters read and write themselves.
constexpr auto packed_formats = std::to_array<PackedFormat>({
    {AV_PIX_FMT_NV12, Packing::semi_planar},
    {AV_PIX_FMT_NV16, Packing::semi_planar},
    {AV_PIX_FMT_NV24, Packing::semi_planar},
    {AV_PIX_FMT_P010, Packing::semi_planar},
    {AV_PIX_FMT_P016, Packing::semi_planar},
    {AV_PIX_FMT_P210, Packing::semi_planar},
    {AV_PIX_FMT_YUYV422, Packing::yuyv},
    {AV_PIX_FMT_UYVY422, Packing::uyvy},
    {AV_PIX_FMT_RGB24, Packing::rgb},
    {AV_PIX_FMT_BGR24, Packing::bgr},
    {AV_PIX_FMT_RGBA, Packing::rgba},
    {AV_PIX_FMT_RGB0, Packing::rgba},
    {AV_PIX_FMT_BGRA, Packing::bgra},
    {AV_PIX_FMT_BGR0, Packing::bgra},
    {AV_PIX_FMT_ARGB, Packing::argb},
    {AV_PIX_FMT_0RGB, Packing::argb},
    {AV_PIX_FMT_ABGR, Packing::abgr},
    {AV_PIX_FMT_0BGR, Packing::abgr},
});

PixelFormat planar_pixels(const AVPixFmtDescriptor& layout) {
  PixelFormat pixels;
  pixels.alpha = (layout.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
  const bool rgb = (layout.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0 ||
                   std::string_view(layout.name).starts_with("xyz");
  pixels.model = rgb ? Model::rgb : layout.nb_components <= 2 ? Model::gray : Model::yuv;
  pixels.depth = std::clamp(layout.comp[0].depth, 8, 16);
  if ((layout.flags & AV_PIX_FMT_FLAG_BAYER) != 0) pixels.depth = 8 * layout.comp[0].step;
  pixels.chroma_step = {layout.log2_chroma_w > 0 ? 2 : 1, layout.log2_chroma_h > 0 ? 2 : 1};
  return pixels;
}

/// FFmpeg keeps planar RGB as G, B, R.
int av_plane(const PixelFormat& pixels, int plane) {
  const bool planar_rgb = pixels.model == Model::rgb && pixels.packing == Packing::planar;
  return planar_rgb && plane < 3 ? (plane + 2) % 3 : plane;
}

bool is_plain_planar(const AVPixFmtDescriptor& layout) {
  constexpr auto unusual = AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM |
                           AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT;
  if ((layout.flags & unusual) != 0 || layout.log2_chroma_w > 1 || layout.log2_chroma_h > 1) return false;
  const PixelFormat pixels = planar_pixels(layout);
  for (int index = 0; index < pixels.components(); ++index) {
    const AVComponentDescriptor& component = layout.comp[index];
    if (component.plane != av_plane(pixels, index) || component.step != pixels.sample_bytes() ||
        component.shift != 0 || component.depth != pixels.depth) {
      return false;
    }
  }
  return true;
}

AVPixelFormat planar_av_format(const PixelFormat& pixels) {
  const AVPixFmtDescriptor* layout = nullptr;
  while ((layout = av_pix_fmt_desc_next(layout)) != nullptr) {
    const AVPixelFormat format = av_pix_fmt_desc_get_id(layout);
    if (is_plain_planar(*layout) && planar_pixels(*layout) == pixels && !is_jpeg_format(format))
      return format;
  }
  return AV_PIX_FMT_NONE;
}

/// A header without a buffer, for swscale.
AvFrame planar_header(const AVFrame& like, const PixelFormat& pixels, const FrameView& view) {
  AvFrame header = new_av_frame();
  header->width = like.width;
  header->height = like.height;
  header->format = planar_av_format(pixels);
  set_planes(*header, pixels, view);
  return header;
}

/// FFmpeg has no planar grey with alpha, so these two are copied sample by sample.
bool is_gray_with_alpha(const PixelFormat& pixels) { return pixels.model == Model::gray && pixels.alpha; }

template <class Sample>
void unpack_gray_with_alpha(const AVFrame& from, const FrameView& to) {
  const AVPixFmtDescriptor* layout = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(from.format));
  std::array<const std::uint8_t*, 4> planes{from.data[0]};
  std::vector<std::uint16_t> line(from.width);
  for (int plane = 0; plane < 2; ++plane) {
    for (int y = 0; y < from.height; ++y) {
      av_read_image_line(line.data(), planes.data(), from.linesize, layout, 0, y, plane, from.width, 0);
      std::ranges::copy(line, reinterpret_cast<Sample*>(to.data[plane] + y * to.pitch[plane]));
    }
  }
}

template <class Sample>
void pack_gray_with_alpha(const FrameView& from, AVFrame& to) {
  const AVPixFmtDescriptor* layout = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(to.format));
  std::vector<std::uint16_t> line(to.width);
  // Writing a line only sets bits.
  std::fill_n(to.data[0], static_cast<std::size_t>(to.linesize[0]) * to.height, 0);
  for (int plane = 0; plane < 2; ++plane) {
    for (int y = 0; y < to.height; ++y) {
      const auto* row = reinterpret_cast<const Sample*>(from.data[plane] + y * from.pitch[plane]);
      std::copy_n(row, to.width, line.begin());
      av_write_image_line(line.data(), to.data, to.linesize, layout, 0, y, plane, to.width);
    }
  }
}

}  // namespace

PixelMatch match_pixels(AVPixelFormat format) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  PixelFormat pixels = planar_pixels(layout);
  const auto* packed = std::ranges::find(packed_formats, format, &PackedFormat::format);
  if (packed != packed_formats.end()) pixels.packing = packed->packing;
  return {pixels, packed != packed_formats.end() || is_plain_planar(layout)};
}

bool is_jpeg_format(AVPixelFormat format) {
  return std::string_view(av_pix_fmt_desc_get(format)->name).starts_with("yuvj");
}

FrameView view_of(const AVFrame& frame, const PixelFormat& pixels) {
  FrameView view;
  for (int plane = 0; plane < plane_count(pixels); ++plane) {
    view.data[plane] = reinterpret_cast<std::byte*>(frame.data[av_plane(pixels, plane)]);
    view.pitch[plane] = frame.linesize[av_plane(pixels, plane)];
  }
  return view;
}

void set_planes(AVFrame& frame, const PixelFormat& pixels, const FrameView& view) {
  for (int plane = 0; plane < plane_count(pixels); ++plane) {
    frame.data[av_plane(pixels, plane)] = reinterpret_cast<std::uint8_t*>(view.data[plane]);
    frame.linesize[av_plane(pixels, plane)] = static_cast<int>(view.pitch[plane]);
  }
}

void set_siting(ColorTags& color, AVChromaLocation location) {
  const bool centred =
      location == AVCHROMA_LOC_CENTER || location == AVCHROMA_LOC_TOP || location == AVCHROMA_LOC_BOTTOM;
  const bool top = location == AVCHROMA_LOC_TOPLEFT || location == AVCHROMA_LOC_TOP;
  const bool bottom = location == AVCHROMA_LOC_BOTTOMLEFT || location == AVCHROMA_LOC_BOTTOM;
  color.siting_x = centred ? Siting::center : Siting::first;
  color.siting_y = top ? Siting::first : bottom ? Siting::second : Siting::center;
}

AVChromaLocation chroma_location(const ColorTags& color) {
  const bool left = color.siting_x == Siting::first;
  if (color.siting_y == Siting::first) return left ? AVCHROMA_LOC_TOPLEFT : AVCHROMA_LOC_TOP;
  if (color.siting_y == Siting::second) return left ? AVCHROMA_LOC_BOTTOMLEFT : AVCHROMA_LOC_BOTTOM;
  return left ? AVCHROMA_LOC_LEFT : AVCHROMA_LOC_CENTER;
}

void Repacker::unpack(const AVFrame& from, const PixelFormat& pixels, const FrameView& to) {
  if (!is_gray_with_alpha(pixels)) return scale(from, *planar_header(from, pixels, to));
  if (pixels.depth > 8) return unpack_gray_with_alpha<std::uint16_t>(from, to);
  unpack_gray_with_alpha<std::uint8_t>(from, to);
}

void Repacker::pack(const PixelFormat& pixels, const FrameView& from, AVFrame& to) {
  if (!is_gray_with_alpha(pixels)) return scale(*planar_header(to, pixels, from), to);
  if (pixels.depth > 8) return pack_gray_with_alpha<std::uint16_t>(from, to);
  pack_gray_with_alpha<std::uint8_t>(from, to);
}

void Repacker::scale(const AVFrame& from, AVFrame& to) {
  // The only JPEG format that is rare. Under its own name swscale would change its range.
  const auto plain = [](int format) {
    return format == AV_PIX_FMT_YUVJ411P ? AV_PIX_FMT_YUV411P : static_cast<AVPixelFormat>(format);
  };
  constexpr int flags = SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
  if (to.format != AV_PIX_FMT_NONE && from.format != AV_PIX_FMT_NONE) {
    scaler_.reset(sws_getCachedContext(scaler_.release(), from.width, from.height, plain(from.format),
                                       to.width, to.height, plain(to.format), flags, nullptr, nullptr,
                                       nullptr));
  } else {
    scaler_.reset();
  }
  if (!scaler_) {
    const int rare = from.format == AV_PIX_FMT_NONE || to.format == AV_PIX_FMT_NONE
                         ? std::max(from.format, to.format)
                         : from.format;
    throw Error(Fault::input,
                fmt::format("the pixel format {} is not supported", av_get_pix_fmt_name(plain(rare))));
  }
  succeed(sws_scale(scaler_.get(), from.data, from.linesize, 0, from.height, to.data, to.linesize),
          "convert a picture");
}

}  // namespace reelay

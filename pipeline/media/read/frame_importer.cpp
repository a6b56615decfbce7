#include "pipeline/media/read/frame_importer.hpp"

#include <fmt/core.h>

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "pipeline/media/libav/libav_versions.hpp"
#include "pipeline/media/libav/linear_light.hpp"
#include "pipeline/media/libav/pooled_buffers.hpp"
#include "pipeline/media/read/nvdec.hpp"

namespace reelay {
namespace {

struct Turn {
  Orientation orientation;
  bool slanted = false;
};

/// A display matrix sends (x, y) to (a x + c y, b x + d y).
std::optional<Turn> read_display_matrix(std::span<const std::uint8_t> bytes) {
  std::array<std::int32_t, 9> matrix{};
  if (bytes.size() < sizeof matrix) return std::nullopt;
  std::memcpy(matrix.data(), bytes.data(), sizeof matrix);
  const std::int64_t a = matrix[0];
  const std::int64_t b = matrix[1];
  const std::int64_t c = matrix[3];
  const std::int64_t d = matrix[4];
  const std::int64_t straight = std::abs(a) + std::abs(d);
  const std::int64_t across = std::abs(b) + std::abs(c);
  const bool slanted = std::min(straight, across) * 50 > std::max(straight, across);
  if (across > straight) return Turn{{.transpose = true, .flip_x = c < 0, .flip_y = b < 0}, slanted};
  return Turn{{.transpose = false, .flip_x = a < 0, .flip_y = d < 0}, slanted};
}

std::span<const std::uint8_t> frame_side_data(const AVFrame& picture, AVFrameSideDataType type) {
  const AVFrameSideData* found = av_frame_get_side_data(&picture, type);
  if (found == nullptr) return {};
  return {found->data, found->size};
}

/// In all three of H.273's tables, 2 is unspecified and 3 reserved; 0 is reserved or no matrix for YUV.
std::optional<int> first_specified(int in_frame, int in_container) {
  for (const int code : {in_frame, in_container}) {
    if (code == 1 || (code > 3 && code < 256)) return code;
  }
  return std::nullopt;
}

bool has_opaque_palette(const AVFrame& picture) {
  if (picture.format != AV_PIX_FMT_PAL8) return false;
  // Unused entries are often left transparent.
  const auto* palette = reinterpret_cast<const std::uint32_t*>(picture.data[1]);
  for (int y = 0; y < picture.height; ++y) {
    const std::span row(picture.data[0] + y * picture.linesize[0], picture.width);
    if (std::ranges::any_of(row, [&](std::uint8_t index) { return palette[index] >> 24 != 0xFF; }))
      return false;
  }
  return true;
}

bool is_linear_light(const AVFrame& picture, const AVCodecParameters& video) {
  return video.codec_id == AV_CODEC_ID_EXR && has_float_samples(picture);
}

/// Those that the container names, and those that the decoder has left.
void cut_edges(AVFrame& picture, const std::array<std::uint32_t, 4>& crop) {
  if (crop == std::array<std::uint32_t, 4>{} && picture.crop_top == 0 && picture.crop_left == 0) return;
  picture.crop_top += crop[0];
  picture.crop_bottom += crop[1];
  picture.crop_left += crop[2];
  picture.crop_right += crop[3];
  av_frame_apply_cropping(&picture, AV_FRAME_CROP_UNALIGNED);  // An impossible crop leaves the picture whole.
}

/// MaxCLL, else the mastering display's peak, else 0. Values that no HDR picture has are placeholders or in
/// the wrong unit.
int told_peak_nits(const FrameNotes& notes) {
  const auto is_plausible = [](double nits) { return nits >= 100 && nits <= 10'000; };
  const auto* light = notes.find<AVContentLightMetadata>(AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
  if (light != nullptr && is_plausible(light->MaxCLL)) return static_cast<int>(light->MaxCLL);
  const auto* display = notes.find<AVMasteringDisplayMetadata>(AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
  const double nits = display != nullptr && display->has_luminance != 0 ? av_q2d(display->max_luminance) : 0;
  return is_plausible(nits) ? static_cast<int>(nits) : 0;
}

}  // namespace

FrameImporter::FrameImporter(const AVStream& stream, const AVCodecParameters& tags, ColorOverride override,
                             std::shared_ptr<Backend> backend)
    : tags_(copy_of(tags)),
      container_aspect_(stream.sample_aspect_ratio),
      crop_(container_crop(stream)),
      override_(override),
      backend_(std::move(backend)) {
  if (const auto turn = read_display_matrix(side_data(stream, AV_PKT_DATA_DISPLAYMATRIX))) {
    if (turn->orientation != Orientation{}) container_orientation_ = turn->orientation;
    if (turn->slanted) assume("the rotation tag is no quarter turn: taken as the nearest one");
  }
  auto notes = std::make_shared<FrameNotes>();
  for (const LastingNote kind : lasting_notes) {
    const auto bytes = side_data(stream, kind.in_stream);
    if (!bytes.empty()) notes->side_data[kind.in_frame].assign(bytes.begin(), bytes.end());
  }
  notes_ = std::move(notes);
}

Frame FrameImporter::import(AvFrame picture) {
  const bool on_gpu = picture->format == AV_PIX_FMT_CUDA;
  if (on_gpu) expose_surface(*picture);
  cut_edges(*picture, crop_);
  PixelMatch match = match_pixels(static_cast<AVPixelFormat>(picture->format));
  if (has_opaque_palette(*picture)) match.pixels.alpha = false;
  FrameFormat format = describe(*picture, match.pixels);
  const std::shared_ptr<const FrameNotes> notes = collect_notes(*picture, format.color);
  if (peak_nits_ == 0) peak_nits_ = told_peak_nits(*notes);
  if (format.color.is_hdr()) format.color.peak_nits = peak_nits_;
  first_ = false;

  Frame frame{.format = format};
  if (on_gpu) {
    frame = take_from_nvdec(std::move(picture), format, *backend_);
  } else if (match.exact) {
    frame.view = view_of(*picture, format.pixels);
    frame.block = pinned_block(*picture);
    frame.memory = frame.block.empty() ? Memory::pageable : Memory::pinned;
    frame.owner = std::move(picture);
  } else {
    frame = (backend_ ? backend_->host_pool() : own_pool_).take_frame(format);
    if (is_linear_light(*picture, *tags_)) {
      unpack_linear_light(*picture, format.pixels, frame.view);
    } else {
      repacker_.unpack(*picture, format.pixels, frame.view);
    }
  }
  frame.extras = notes;
  return frame;
}

FrameFormat FrameImporter::describe(const AVFrame& picture, const PixelFormat& pixels) {
  const AVRational aspect = is_positive(container_aspect_) ? container_aspect_ : picture.sample_aspect_ratio;
  return {.size = {picture.width, picture.height},
          .pixels = pixels,
          .color = settle_color(picture, pixels),
          .pixel_aspect = is_positive(aspect) ? reduced(aspect.num, aspect.den) : Ratio{},
          .fields = field_order_of(picture),
          .orientation = settle_orientation(picture)};
}

ColorTags FrameImporter::settle_color(const AVFrame& picture, const PixelFormat& pixels) {
  ColorTags color;
  const auto primaries = first_specified(picture.color_primaries, tags_->color_primaries);
  const auto transfer = first_specified(picture.color_trc, tags_->color_trc);
  if (primaries) color.primaries = static_cast<Primaries>(*primaries);
  if (transfer) color.transfer = static_cast<Transfer>(*transfer);
  // What DPX calls linear is video's code values, as opposed to film's logarithmic ones.
  if (tags_->codec_id == AV_CODEC_ID_DPX && color.transfer == Transfer::linear)
    color.transfer = Transfer::unspecified;
  if (is_linear_light(picture, *tags_)) {
    color.primaries = Primaries::bt709;
    color.transfer = Transfer::srgb;
    assume("EXR is taken as linear light in BT.709's primaries: it gets sRGB's curve, and is clipped at 1");
  }
  if (pixels.model == Model::rgb) {
    color.matrix = Matrix::rgb;
    color.range = Range::full;
    return color;
  }

  const bool jpeg = tags_->codec_id == AV_CODEC_ID_MJPEG;
  const auto matrix = first_specified(picture.colorspace, tags_->color_space);
  const Matrix usual = jpeg ? Matrix::bt601
                       : color.primaries == Primaries::bt2020
                           ? Matrix::bt2020
                           : default_matrix({picture.width, picture.height});
  color.matrix = override_.matrix.value_or(matrix ? static_cast<Matrix>(*matrix) : usual);
  if (!matrix && !override_.matrix && pixels.model == Model::yuv) {
    assume("no colour matrix is tagged: taken as " + to_string(usual));
  }
  // Named, so that a player does not guess others once the picture has been made small.
  if (color.matrix == Matrix::bt709 && !primaries && !transfer) {
    color.primaries = Primaries::bt709;
    color.transfer = Transfer::bt709;
  }

  AVColorRange range =
      picture.color_range != AVCOL_RANGE_UNSPECIFIED ? picture.color_range : tags_->color_range;
  if (is_jpeg_format(static_cast<AVPixelFormat>(picture.format))) range = AVCOL_RANGE_JPEG;
  const bool untagged = range == AVCOL_RANGE_UNSPECIFIED;
  const bool full = range == AVCOL_RANGE_JPEG || (untagged && (jpeg || pixels.model == Model::gray));
  color.range = override_.range.value_or(full ? Range::full : Range::limited);
  if (untagged && !override_.range)
    assume(fmt::format("no range is tagged: taken as {}", full ? "full" : "limited"));

  const bool sited = picture.chroma_location != AVCHROMA_LOC_UNSPECIFIED;
  if (pixels.chroma_step != Point{1, 1})
    set_siting(color, sited ? picture.chroma_location : tags_->chroma_location);
  if (pixels.chroma_step.y == 1) color.siting_y = Siting::center;
  return color;
}

Orientation FrameImporter::settle_orientation(const AVFrame& picture) {
  if (container_orientation_) return *container_orientation_;
  // A bitstream says it once, and it holds from there.
  if (const auto turn = read_display_matrix(frame_side_data(picture, AV_FRAME_DATA_DISPLAYMATRIX))) {
    bitstream_orientation_ = turn->orientation;
  }
  return bitstream_orientation_;
}

std::shared_ptr<const FrameNotes> FrameImporter::collect_notes(const AVFrame& picture,
                                                               const ColorTags& color) {
  std::shared_ptr<FrameNotes> changed;
  const auto change = [&]() -> FrameNotes& {
    if (!changed) notes_ = changed = std::make_shared<FrameNotes>(*notes_);
    return *changed;
  };
  if (notes_->of_hdr != color.is_hdr()) change().of_hdr = color.is_hdr();
  if (notes_->primaries != color.primaries) change().primaries = color.primaries;
  for (const LastingNote kind : lasting_notes) {
    const auto bytes = frame_side_data(picture, kind.in_frame);
    if (!bytes.empty()) change().side_data[kind.in_frame].assign(bytes.begin(), bytes.end());
  }
  const auto captions = frame_side_data(picture, AV_FRAME_DATA_A53_CC);
  if (!captions.empty() || notes_->captions.first != notes_->captions.end)
    change().captions.advance(captions);
  return notes_;
}

void FrameImporter::assume(std::string assumption) {
  if (first_) assumptions_.push_back(std::move(assumption));
}

}  // namespace reelay

#include "pipeline/media/write/output_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <vector>

#include "filters/color/light.hpp"
#include "pipeline/media/libav/libav_versions.hpp"
#include "pipeline/media/libav/pixel_formats.hpp"
#include "pipeline/media/mux/encoder_choice.hpp"
#include "pipeline/media/write/clip_palette.hpp"

namespace reelay {
namespace {

bool is_one_of(const AVCodec& encoder, std::initializer_list<AVCodecID> codecs) {
  return std::ranges::find(codecs, encoder.id) != codecs.end();
}

bool is_lossless(const AVCodec& encoder, const EncoderOptions& options) {
  if ((avcodec_descriptor_get(encoder.id)->props & AV_CODEC_PROP_LOSSY) == 0) return true;
  const bool zero_is_lossless = encoder.id == AV_CODEC_ID_H264 && !is_nvenc(encoder);
  return (zero_is_lossless && (options.crf == 0.0 || option_value(options, "qp") == "0" ||
                               option_value(options, "crf") == "0")) ||
         option_value(options, "lossless") == "1" || option_value(options, "tune") == "lossless" ||
         option_value(options, "x265-params").find("lossless=1") != std::string::npos;
}

/// What players expect of a codec that is made for them, unless the user wants something else.
PixelFormat wanted_pixels(const AVCodec& encoder, const EncoderOptions& options, const ChainOutput& offer) {
  PixelFormat pixels = offer.format.pixels;
  // 8 bits of RGB cannot tell all 8-bit YUV apart, and 10 are what readers of DPX expect.
  if (encoder.id == AV_CODEC_ID_DPX && pixels.model == Model::yuv) pixels.depth = std::max(pixels.depth, 10);
  const bool for_delivery = (avcodec_descriptor_get(encoder.id)->props & AV_CODEC_PROP_INTRA_ONLY) == 0 &&
                            !is_lossless(encoder, options);
  if (!for_delivery || offer.layout_requested) return pixels;
  constexpr int deepest_played = 10;
  if (pixels.model != Model::yuv) pixels.depth = std::min(pixels.depth, deepest_played);
  // Only the newest GPUs take more for H.264.
  if (is_nvenc(encoder) && encoder.id == AV_CODEC_ID_H264 && option_value(options, "profile") != "high10")
    pixels.depth = 8;
  pixels.model = Model::yuv;
  pixels.chroma_step = {2, 2};
  return pixels;
}

/// In the two editing codecs, the profile fixes the pixel format.
std::vector<AVPixelFormat> formats_of_profile(const AVCodec& encoder, const std::string& profile) {
  if (profile.empty()) return {};
  if (encoder.id == AV_CODEC_ID_PRORES && profile != "auto") {
    if (profile.starts_with('4') || profile == "5") return {AV_PIX_FMT_YUV444P10, AV_PIX_FMT_YUVA444P10};
    return {AV_PIX_FMT_YUV422P10};
  }
  if (encoder.id == AV_CODEC_ID_DNXHD && profile != "dnxhd" && profile != "0") {
    if (profile == "dnxhr_444" || profile == "5") return {AV_PIX_FMT_YUV444P10, AV_PIX_FMT_GBRP10};
    return {profile == "dnxhr_hqx" || profile == "4" ? AV_PIX_FMT_YUV422P10 : AV_PIX_FMT_YUV422P};
  }
  return {};
}

std::vector<AVPixelFormat> candidate_formats(const AVCodec& encoder, const ContainerKind& container,
                                             const EncoderOptions& options) {
  std::vector<AVPixelFormat> formats = formats_of_profile(encoder, option_value(options, "profile"));
  const auto listed = lists_of(encoder).pixel_formats;
  if (formats.empty()) formats.assign(listed.begin(), listed.end());
  if (formats.empty() && container.is_quicktime())
    formats = {AV_PIX_FMT_UYVY422, AV_PIX_FMT_RGB24, AV_PIX_FMT_ARGB};
  if (formats.empty()) {
    for (const AVPixFmtDescriptor* layout = nullptr; (layout = av_pix_fmt_desc_next(layout)) != nullptr;) {
      const AVPixelFormat format = av_pix_fmt_desc_get_id(layout);
      const bool has_tag = avcodec_pix_fmt_to_codec_tag(format) != 0;
      if (has_tag && match_pixels(format).exact && !is_jpeg_format(format)) formats.push_back(format);
    }
  }
  std::erase_if(formats, [&](AVPixelFormat format) {
    const PixelMatch match = match_pixels(format);
    const bool in_software = (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_HWACCEL) == 0;
    // Only Matroska has a place for libvpx's alpha. NVENC drops alpha, and gives RGB a matrix of its own.
    const bool is_vpx = is_one_of(encoder, {AV_CODEC_ID_VP8, AV_CODEC_ID_VP9});
    const bool can_be_made =
        match.exact || encoder.id == AV_CODEC_ID_EXR || sws_isSupportedOutput(format) != 0;
    // A palette is made for GIF alone, and few programs read TIFF's YCbCr rightly.
    return !in_software || !can_be_made || format == AV_PIX_FMT_PAL8 ||
           (match.pixels.model == Model::yuv && encoder.id == AV_CODEC_ID_TIFF) ||
           (match.pixels.alpha && is_vpx && !container.is_matroska()) ||
           (match.pixels.model == Model::rgb && is_nvenc(encoder)) ||
           (encoder.id == AV_CODEC_ID_MJPEG && !is_jpeg_format(format));
  });
  if (!formats.empty()) return formats;
  throw Error(Fault::usage, fmt::format("the encoder {} takes no pictures from host memory", encoder.name));
}

/// Lower is better: first what would be lost, then what would be wasted.
auto distance(const PixelFormat& wanted, AVPixelFormat format) {
  const auto [pixels, exact] = match_pixels(format);
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  const Point step{1 << layout.log2_chroma_w, 1 << layout.log2_chroma_h};
  const bool colored = wanted.model != Model::gray;
  const int depth = std::min(layout.comp[0].depth, pixels.depth);
  return std::tuple(colored && pixels.model == Model::gray, wanted.alpha && !pixels.alpha,
                    std::max(wanted.depth - depth, 0), pixels.model != wanted.model,
                    colored && (step.x > wanted.chroma_step.x || step.y > wanted.chroma_step.y),
                    pixels.alpha != wanted.alpha,
                    std::abs(step.x * step.y - wanted.chroma_step.x * wanted.chroma_step.y),
                    layout.comp[0].depth, pixels.packing != Packing::planar, !exact);
}

PixelFormat y4m_pixels(const PixelFormat& offered) {
  // Its one layout with alpha is not standard, so only a picture that already has it gets it.
  PixelFormat pixels = offered;
  if (pixels.model != Model::yuv || pixels.depth > 8 || pixels.chroma_step != Point{1, 1})
    pixels.alpha = false;
  if (pixels.model == Model::rgb) pixels.model = Model::yuv;
  if (pixels.chroma_step == Point{1, 2}) pixels.chroma_step = {1, 1};
  if (pixels.depth > 10) pixels.depth = round_up(pixels.depth, pixels.model == Model::gray ? 4 : 2);
  return pixels;
}

/// Converts to what the codec's players assume, where neither it nor the container could say otherwise.
void fit_color(FrameFormat& format, const AVCodec& encoder, const ContainerKind& container,
               const ChainOutput& offer, const Notify& notify) {
  ColorTags& color = format.color;
  if (format.pixels.model == Model::gray && encoder.id != AV_CODEC_ID_FFV1 && is_lossless(encoder, {}))
    color.range = Range::full;
  if (format.pixels.model != Model::yuv) return;
  const bool is_601 = color.matrix == Matrix::bt601 || color.matrix == Matrix::bt470bg;
  if (is_one_of(encoder, {AV_CODEC_ID_MJPEG, AV_CODEC_ID_WEBP, AV_CODEC_ID_VP8, AV_CODEC_ID_THEORA})) {
    if (!is_601) color.matrix = Matrix::bt601;
    color.range = encoder.id == AV_CODEC_ID_MJPEG ? Range::full : Range::limited;
    set_siting(color, AVCHROMA_LOC_CENTER);
  } else if (is_one_of(encoder, {AV_CODEC_ID_PRORES, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_DNXHD})) {
    if (encoder.id == AV_CODEC_ID_DNXHD && color.matrix != Matrix::bt2020) color.matrix = Matrix::bt709;
    color.range = Range::limited;
  } else if (!is_one_of(encoder, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1}) &&
             !container.is_matroska() && !is_lossless(encoder, {})) {
    if (!container.is_quicktime()) color.matrix = default_matrix(format.size);
    if (container.name() != "mp4") color.range = Range::limited;
  }
  if ((offer.matrix && *offer.matrix != color.matrix && !(is_601 && offer.matrix == Matrix::bt601)) ||
      (offer.range && *offer.range != color.range)) {
    notify(fmt::format("{} is always {} in {} range, so the picture is converted to that",
                       avcodec_get_name(encoder.id), to_string(color.matrix), to_string(color.range)));
  }
}

const char* wide_gamut_name(Primaries primaries) { return primaries == Primaries::bt2020 ? "BT.2020" : "P3"; }

/// Asks for the primaries and the curve that a picture format implies.
void fit_light(ColorTags& color, const AVCodec& encoder, const ContainerKind& container,
               const Notify& notify) {
  const ColorTags offered = color;
  if (encoder.id == AV_CODEC_ID_EXR) {  // What `pack_linear_light` takes.
    color.range = Range::full;
    color.primaries = Primaries::bt709;
    color.transfer = color.is_hdr() ? Transfer::pq : Transfer::srgb;
  } else if (container.is_shown_as_srgb()) {
    color = for_srgb_screen(color);
  }
  if (has_wide_gamut(offered) && !has_wide_gamut(color)) {
    notify(fmt::format("{} is viewed in sRGB's gamut, so the {} colours are converted to that",
                       container.name(), wide_gamut_name(offered.primaries)));
  }
}

void fit_size(FrameFormat& format, const AVCodec& encoder, const Notify& notify) {
  const std::string_view name = encoder.name;
  const bool any_size =
      is_one_of(encoder, {AV_CODEC_ID_VP8, AV_CODEC_ID_VP9, AV_CODEC_ID_FFV1, AV_CODEC_ID_MJPEG,
                          AV_CODEC_ID_RAWVIDEO, AV_CODEC_ID_WEBP, AV_CODEC_ID_TIFF}) ||
      name == "libaom-av1" || name == "prores_ks";
  const Size exact = format.size;
  if (any_size) return;
  format.size = {round_up(exact.width, format.pixels.chroma_step.x),
                 round_up(exact.height, format.pixels.chroma_step.y)};
  if (format.size == exact) return;
  notify(fmt::format("{} needs even sizes, so the odd {} is rounded to {}", name, to_string(exact),
                     to_string(format.size)));
  // Only a tiny picture changes its shape visibly by that.
  const std::int64_t across = std::int64_t{exact.width} * format.size.height;
  const std::int64_t down = std::int64_t{exact.height} * format.size.width;
  if (100 * std::abs(across - down) > down) {
    format.pixel_aspect = reduced(across * format.pixel_aspect.num, down * format.pixel_aspect.den);
  }
}

void tell_of_losses(const OutputPlan& plan, const ContainerKind& container, const ChainOutput& offer,
                    const Notify& notify) {
  const PixelFormat& before = offer.format.pixels;
  const FrameFormat& format = plan.facts.format;
  const bool has_no_tags = plan.encoder == nullptr || container.is_picture();
  const std::string holder = has_no_tags ? container.name() : plan.facts.codec;
  if (format.pixels.depth < before.depth) {
    notify(fmt::format("{} gets {} bits of the picture's {}", holder, format.pixels.depth, before.depth));
  } else if (offer.layout_requested &&
             (format.pixels.model != before.model || format.pixels.chroma_step != before.chroma_step)) {
    notify(fmt::format("{} does not take {}, so it gets {}", holder, to_string(before),
                       to_string(format.pixels)));
  }
  if (format.color.is_hdr() && has_no_tags && plan.facts.codec != "exr") {
    notify(fmt::format("{} has no HDR tags: the pixels stay HDR, and look dull where that is not known",
                       holder));
  } else if (plan.encoder == nullptr && format.pixels.model == Model::yuv &&
             to_string(format.color.matrix) != to_string(default_matrix(format.size))) {
    notify(fmt::format("y4m has no matrix tag: the pixels are {}, but readers will assume {}",
                       to_string(format.color.matrix), to_string(default_matrix(format.size))));
  }
  if ((container.is_picture() || container.is_gif()) && format.pixel_aspect != Ratio{}) {
    notify(
        fmt::format("the pixels are not square, and most viewers of pictures ignore that; -f resize=x{} "
                    "makes them so",
                    format.size.height));
  }
  if (has_wide_gamut(format.color) && has_no_tags && !format.color.is_hdr()) {
    notify(fmt::format(
        "{} has no tag for the primaries: the pixels stay {}, and look dull where that is not known", holder,
        wide_gamut_name(format.color.primaries)));
  }
  if (std::string_view(container.muxer().name) == "rawvideo" && plan.facts.codec == "rawvideo" &&
      format.pixels.model == Model::rgb && format.pixels.packing == Packing::planar) {
    notify(fmt::format("raw RGB is planar, in the order G, B, R{}: FFmpeg calls it {}",
                       format.pixels.alpha ? ", A" : "", av_get_pix_fmt_name(plan.pixel_format)));
  }
  if (format.fields != FieldOrder::progressive && plan.encoder != nullptr &&
      !codes_fields(*plan.encoder, format)) {
    notify(fmt::format("{} encodes this interlaced picture as progressive, so players may show combing",
                       holder));
  }
}

}  // namespace

bool codes_fields(const AVCodec& encoder, const FrameFormat& format) {
  if (format.fields == FieldOrder::progressive) return false;
  if (std::string_view(encoder.name).starts_with("libx264"))
    return format.size.height % (2 * format.pixels.chroma_step.y) == 0;
  return is_one_of(encoder, {AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4, AV_CODEC_ID_PRORES, AV_CODEC_ID_FFV1,
                             AV_CODEC_ID_RAWVIDEO, AV_CODEC_ID_DVVIDEO, AV_CODEC_ID_V210});
}

OutputPlan plan_output(const ContainerKind& container, const EncoderOptions& options,
                       const ChainOutput& offer, const Notify& notify) {
  OutputPlan plan{.facts = {.container = container.name(), .codec = "rawvideo"}};
  if (container.is_y4m()) {
    plan.facts.format = offer.as(y4m_pixels(offer.format.pixels));
  } else {
    const AVCodec& encoder = choose_video_encoder(container, options, offer.format);
    PixelFormat wanted = wanted_pixels(encoder, options, offer);
    // Neither services nor browsers take deeper H.264.
    if (container.is_streamed() && encoder.id == AV_CODEC_ID_H264 && !offer.layout_requested)
      wanted.depth = 8;
    plan.encoder = &encoder;
    plan.pixel_format = std::ranges::min(candidate_formats(encoder, container, options), {},
                                         [&](AVPixelFormat format) { return distance(wanted, format); });
    PixelFormat pixels = match_pixels(plan.pixel_format).pixels;
    // Plain grey fits a GIF as it is.
    if (encoder.id == AV_CODEC_ID_GIF && (offer.format.pixels.model != Model::gray || wanted.alpha)) {
      plan.pixel_format = AV_PIX_FMT_PAL8;
      pixels = PixelFormat::rgb(8, ClipPalette::packing);
      pixels.alpha = wanted.alpha;
    }
    plan.facts.codec = encoder.name;
    plan.facts.format = offer.as(pixels);
    fit_light(plan.facts.format.color, encoder, container, notify);
    fit_color(plan.facts.format, encoder, container, offer, notify);
    fit_size(plan.facts.format, encoder, notify);
    if (is_jpeg_format(plan.pixel_format)) plan.facts.format.color.range = Range::full;
  }
  tell_of_losses(plan, container, offer, notify);
  return plan;
}

}  // namespace reelay

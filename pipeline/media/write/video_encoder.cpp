#include "pipeline/media/write/video_encoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "filters/color/light.hpp"
#include "pipeline/media/libav/frame_notes.hpp"
#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/libav/libav_versions.hpp"
#include "pipeline/media/libav/linear_light.hpp"
#include "pipeline/media/mux/carrier.hpp"
#include "pipeline/media/mux/encoder_choice.hpp"
#include "pipeline/media/write/captions.hpp"
#include "pipeline/media/write/encoder_settings.hpp"
#include "pipeline/media/write/stream_settings.hpp"

namespace reelay {
namespace {

AVRational encoder_rate(const AVCodec& encoder, const ContainerKind& container, Ratio nominal) {
  static constexpr auto rates_of_mxf = std::to_array<AVRational>({{24000, 1001},
                                                                  {24, 1},
                                                                  {25, 1},
                                                                  {30000, 1001},
                                                                  {30, 1},
                                                                  {48000, 1001},
                                                                  {48, 1},
                                                                  {50, 1},
                                                                  {60000, 1001},
                                                                  {60, 1},
                                                                  {72, 1},
                                                                  {75, 1},
                                                                  {90, 1},
                                                                  {96, 1},
                                                                  {100, 1},
                                                                  {120000, 1001},
                                                                  {120, 1}});
  const auto rates = container.name() == "mxf" ? rates_of_mxf : lists_of(encoder).frame_rates;
  if (rates.empty()) return to_av(nominal);
  return std::ranges::min(rates, {},
                          [&](AVRational rate) { return std::abs(av_q2d(rate) - nominal.value()); });
}

AVRational encoder_tick(const AVCodec& encoder, const ContainerKind& container, AVRational rate,
                        Ratio source_tick) {
  if (container.has_fixed_rate() || !lists_of(encoder).frame_rates.empty()) return av_inv_q(rate);
  // MPEG-4 has 16 bits for the tick. Both substitutes divide the usual frame periods.
  const bool is_mpeg4 = encoder.id == AV_CODEC_ID_MPEG4;
  if (source_tick.den > (is_mpeg4 ? UINT16_MAX : 240'000)) return {1, is_mpeg4 ? 60'000 : 120'000};
  AVRational tick{1, source_tick.den};
  while (tick.den < 1000) tick.den *= 10;
  return tick;
}

void set_color_tags(AVCodecContext& codec, const FrameFormat& format, bool is_picture) {
  const ColorTags& color = format.color;
  codec.colorspace = static_cast<AVColorSpace>(color.matrix);
  codec.color_range = color.range == Range::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  codec.color_primaries = static_cast<AVColorPrimaries>(color.primaries);
  // Viewers would apply a camera's curve to a picture that is meant to look as the video does.
  const bool drops_curve = is_picture && color.transfer == Transfer::bt709;
  codec.color_trc =
      drops_curve ? AVCOL_TRC_UNSPECIFIED : static_cast<AVColorTransferCharacteristic>(color.transfer);
  if (format.pixels.chroma_step != Point{1, 1}) codec.chroma_sample_location = chroma_location(color);
}

void set_interlacing(AVCodecContext& codec, const FrameFormat& format) {
  codec.field_order = format.fields == FieldOrder::progressive ? AV_FIELD_PROGRESSIVE
                      : format.fields == FieldOrder::top_first ? AV_FIELD_TT
                                                               : AV_FIELD_BB;
  if (codes_fields(*codec.codec, format))
    codec.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
}

/// FFmpeg labels every DPX as linear, which some programs believe.
void label_dpx(AVPacket& packet, const AVCodecContext& codec) {
  constexpr int transfer_at = 801;
  constexpr int colors_at = 802;
  constexpr std::uint8_t user_defined = 0;
  constexpr std::uint8_t bt709 = 6;
  const ColorTags color{.primaries = static_cast<Primaries>(codec.color_primaries),
                        .transfer = static_cast<Transfer>(codec.color_trc)};
  succeed(av_packet_make_writable(&packet), "allocate a packet");
  packet.data[transfer_at] = packet.data[colors_at] =
      color.is_hdr() || color != for_srgb_screen(color) ? user_defined : bt709;
}

bool takes_captions(const AVCodecContext& codec) {
  return av_opt_find(const_cast<AVCodecContext*>(&codec), "a53cc", nullptr, 0, AV_OPT_SEARCH_CHILDREN) !=
         nullptr;
}

/// `warnings` are what the encoder has said while it tried.
[[noreturn]] void refuse_encoder(const AVCodec& encoder, const FrameFormat& format, int result,
                                 const std::vector<std::string>& warnings) {
  const std::string picture = fmt::format("{} {}", to_string(format.size), to_string(format.pixels));
  if (is_nvenc(encoder)) {
    const std::string cause = cause_of(result);
    // Drivers report their limit on sessions as "out of memory (10)" or "incompatible client key (21)".
    if (cause.starts_with("OpenEncodeSessionEx") &&
        (cause.find("(10)") != std::string::npos || cause.find("(21)") != std::string::npos)) {
      throw EncoderBusy(fmt::format("NVENC takes no further encoder for now: {}", cause));
    }
    // A GPU that has an encoder says what that lacks only in a warning.
    if (!warnings.empty() && cause.starts_with("No capable devices"))
      throw Error(Fault::usage,
                  fmt::format("this GPU's NVENC cannot encode {}; {}", picture, warnings.back()));
    const bool lacks_encoder =
        cause.starts_with("OpenEncodeSessionEx") || cause.starts_with("No capable devices");
    throw Error(
        Fault::usage,
        fmt::format("NVENC is not available here for {} ({}){}. Leave out --codec to encode in software",
                    picture, cause,
                    lacks_encoder ? "; it needs a GPU that has an encoder, which A100 and H100 lack" : ""));
  }
  throw Error(
      result == AVERROR(ENOMEM) ? Fault::runtime : Fault::usage,
      fmt::format("{} cannot encode {} with these settings: {}", encoder.name, picture, cause_of(result)));
}

}  // namespace

VideoEncoder::VideoEncoder(const OutputPlan& plan, const ContainerKind& container,
                           const EncoderOptions& options, Ratio frame_rate, const Frame& first,
                           Consumer consumer, Notify notify)
    : notify_(std::move(notify)),
      warnings_(*plan.encoder,
                [this](const std::string& line) {
                  early_warnings_ ? early_warnings_->push_back(line) : notify_(line);
                }),
      codec_(configure_encoder(*plan.encoder, options, plan.pixel_format, notes_of(first))),
      is_quicktime_(container.is_quicktime()),
      consumer_(std::move(consumer)) {
  const FrameFormat& format = plan.facts.format;
  codec_->opaque = warnings_.opaque();
  codec_->width = format.size.width;
  codec_->height = format.size.height;
  codec_->sample_aspect_ratio = to_av(format.pixel_aspect);
  codec_->framerate = encoder_rate(*plan.encoder, container, frame_rate);
  codec_->time_base = encoder_tick(*plan.encoder, container, codec_->framerate, first.time.tick);
  set_color_tags(*codec_, format, container.is_picture());
  set_interlacing(*codec_, format);
  if (container.is_streamed()) places_key_frames_ = fit_to_stream(*codec_, options, container);
  if ((container.muxer().flags & AVFMT_GLOBALHEADER) != 0) codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  for (const auto& [type, bytes] : notes_of(first).side_data) announce_side_data(*codec_, type, bytes);
  listen_to_libav();
  const int result = avcodec_open2(codec_.get(), plan.encoder, nullptr);
  if (result < 0) refuse_encoder(*plan.encoder, format, result, *early_warnings_);
  // The encoder's threads have no frame to warn of yet.
  std::ranges::for_each(std::exchange(early_warnings_, std::nullopt).value(), notify_);
  if (plan.pixel_format == AV_PIX_FMT_PAL8) palette_.emplace(format.size);
  if (is_nvenc(*plan.encoder) && !nvenc_times_its_packets && codec_->codec_id != AV_CODEC_ID_AV1) {
    const std::int64_t period = av_rescale_q(1, av_inv_q(codec_->framerate), codec_->time_base);
    decoding_times_.emplace();
    for (int lead = codec_->has_b_frames; lead > 0; --lead)
      decoding_times_->push_back(-lead * std::max<std::int64_t>(period, 1));
  }
}

bool VideoEncoder::carries_captions() const {
  return takes_captions(*codec_) || std::string_view(codec_->codec->name) == "libx265";
}

void VideoEncoder::describe(AVStream& stream, const Frame& first) const {
  succeed(avcodec_parameters_from_context(stream.codecpar, codec_.get()), "describe the video");
  stream.time_base = codec_->time_base;
  stream.avg_frame_rate = codec_->framerate;
  stream.sample_aspect_ratio = codec_->sample_aspect_ratio;
  stream.disposition = AV_DISPOSITION_DEFAULT;
  // Apple's players take HEVC under this tag only.
  if (is_quicktime_ && codec_->codec_id == AV_CODEC_ID_HEVC)
    stream.codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
  const FrameNotes& notes = notes_of(first);
  for (const LastingNote kind : lasting_notes) {
    const auto found = notes.side_data.find(kind.in_frame);
    if (found != notes.side_data.end()) add_side_data(stream, kind.in_stream, found->second);
  }
}

void VideoEncoder::encode(const Frame& frame, double seconds, std::span<const std::uint8_t> captions) {
  const bool is_first = last_time_ < 0;
  const std::int64_t last_slot = key_frame_slot(to_seconds(last_time_, codec_->time_base));
  last_time_ = std::max(to_ticks(seconds, codec_->time_base), last_time_ + 1);
  const double lasts = frame.time.duration > 0 ? to_seconds(frame.time.duration, to_av(frame.time.tick))
                                               : av_q2d(av_inv_q(codec_->framerate));
  durations_[last_time_] = std::max<std::int64_t>(to_ticks(lasts, codec_->time_base), 1);
  if (palette_) return palette_->add(frame, last_time_);
  const AvFrame picture = wrap(frame);
  picture->pts = last_time_;
  if (places_key_frames_ && key_frame_slot(to_seconds(last_time_, codec_->time_base)) > last_slot)
    picture->pict_type = AV_PICTURE_TYPE_I;
  picture->quality = codec_->global_quality;
  picture->sample_aspect_ratio = codec_->sample_aspect_ratio;
  picture->colorspace = codec_->colorspace;
  picture->color_range = codec_->color_range;
  picture->color_primaries = codec_->color_primaries;
  picture->color_trc = codec_->color_trc;
  picture->chroma_location = codec_->chroma_sample_location;
  if ((codec_->flags & AV_CODEC_FLAG_INTERLACED_DCT) != 0) set_field_order(*picture, frame.format.fields);
  for (const auto& [type, bytes] : notes_of(frame).side_data) {
    std::ranges::copy(bytes, allocated(av_frame_new_side_data(picture.get(), type, bytes.size()))->data);
  }
  if (!captions.empty() && takes_captions(*codec_)) {
    std::ranges::copy(
        captions,
        allocated(av_frame_new_side_data(picture.get(), AV_FRAME_DATA_A53_CC, captions.size()))->data);
  } else if (!captions.empty()) {
    captions_[last_time_].assign(captions.begin(), captions.end());
  }
  if (decoding_times_) {
    // Those that lead up to the first frame are counted back from it.
    for (std::int64_t& lead : *decoding_times_) lead += is_first ? last_time_ : 0;
    decoding_times_->push_back(last_time_);
  }
  send(picture.get());
}

void VideoEncoder::finish() {
  if (palette_) palette_->finish([this](const AVFrame& picture) { send(&picture); });
  send(nullptr);
}

AvFrame VideoEncoder::wrap(const Frame& frame) {
  AvFrame picture = new_av_frame();
  picture->format = codec_->pix_fmt;
  picture->width = frame.format.size.width;
  picture->height = frame.format.size.height;
  if (!match_pixels(codec_->pix_fmt).exact) {
    succeed(av_frame_get_buffer(picture.get(), 0), "allocate a picture");
    if (codec_->codec_id == AV_CODEC_ID_EXR) {
      pack_linear_light(frame.format, frame.view, *picture);
    } else {
      repacker_.pack(frame.format.pixels, frame.view, *picture);
    }
    return picture;
  }
  using Owner = std::shared_ptr<const void>;
  auto owner = std::make_unique<Owner>(frame.owner);
  const auto let_go = [](void* held, std::uint8_t* /*data*/) { delete static_cast<Owner*>(held); };
  set_planes(*picture, frame.format.pixels, frame.view);
  picture->buf[0] =
      allocated(av_buffer_create(reinterpret_cast<std::uint8_t*>(frame.block.data()), frame.block.size(),
                                 let_go, owner.get(), AV_BUFFER_FLAG_READONLY));
  std::ignore = owner.release();
  return picture;
}

void VideoEncoder::send(const AVFrame* picture) {
  listen_to_libav();
  int result = avcodec_send_frame(codec_.get(), picture);
  while (result >= 0) {
    AvPacket packet = new_packet();
    result = avcodec_receive_packet(codec_.get(), packet.get());
    if (result < 0) break;
    if (const auto known = durations_.extract(packet->pts)) packet->duration = known.mapped();
    if (const auto known = captions_.extract(packet->pts)) add_captions_to_hevc(*packet, known.mapped());
    if (codec_->codec_id == AV_CODEC_ID_DPX) label_dpx(*packet, *codec_);
    if (decoding_times_ && !decoding_times_->empty()) {
      packet->dts = decoding_times_->front();
      decoding_times_->pop_front();
    }
    consumer_(std::move(packet));
  }
  if (result != AVERROR(EAGAIN) && result != AVERROR_EOF) {
    throw Error(Fault::runtime, fmt::format("{} failed: {}", codec_->codec->name, cause_of(result)));
  }
}

}  // namespace reelay

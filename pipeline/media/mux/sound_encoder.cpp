#include "pipeline/media/mux/sound_encoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/libav/libav_versions.hpp"

namespace reelay {
namespace {

/// The layouts that codecs and players have names for, by their number of channels.
constexpr auto plain_layouts = std::to_array<std::uint64_t>(
    {AV_CH_LAYOUT_MONO, AV_CH_LAYOUT_STEREO, AV_CH_LAYOUT_SURROUND, AV_CH_LAYOUT_QUAD, AV_CH_LAYOUT_4POINT0,
     AV_CH_LAYOUT_5POINT0_BACK, AV_CH_LAYOUT_5POINT1_BACK, AV_CH_LAYOUT_6POINT1, AV_CH_LAYOUT_7POINT1});

/// Encoders take more layouts than these, but players then put channels on the wrong speakers, or refuse.
bool plays_right(const AVCodec& encoder, std::uint64_t speakers) {
  const bool is_plain = std::ranges::count(plain_layouts, speakers) > 0;
  if (encoder.id == AV_CODEC_ID_AAC)
    return is_plain && speakers != AV_CH_LAYOUT_QUAD && speakers != AV_CH_LAYOUT_6POINT1;
  if (encoder.id == AV_CODEC_ID_OPUS || encoder.id == AV_CODEC_ID_VORBIS)
    return is_plain && speakers != AV_CH_LAYOUT_4POINT0;
  return true;
}

std::vector<std::uint64_t> layouts_to_try(const SoundEncoding& encoding) {
  const SoundShape& source = encoding.source;
  std::vector<std::uint64_t> layouts;
  if (source.speakers != 0) layouts.push_back(source.speakers);
  for (const std::uint64_t plain : plain_layouts) {
    if (encoding.channels || has_room_for({source.rate, layout_of(plain)}, source)) layouts.push_back(plain);
  }
  if (source.speakers == 0 && source.channels < 64) layouts.push_back((1ULL << source.channels) - 1);
  for (const std::uint64_t fewer :
       {AV_CH_LAYOUT_7POINT1, AV_CH_LAYOUT_5POINT1_BACK, AV_CH_LAYOUT_STEREO, AV_CH_LAYOUT_MONO}) {
    if (std::popcount(fewer) <= std::max(source.channels, 2)) layouts.push_back(fewer);
  }
  std::erase_if(layouts, [&](std::uint64_t speakers) {
    return !plays_right(encoding.encoder, speakers) ||
           (encoding.channels && std::popcount(speakers) != *encoding.channels);
  });
  return layouts;
}

int nearest_rate(const AVCodec& encoder, int rate) {
  const auto rates = lists_of(encoder).sample_rates;
  if (rates.empty()) return rate;
  return std::ranges::min(rates, {}, [&](int each) { return std::pair(each < rate, std::abs(each - rate)); });
}

AVSampleFormat nearest_format(const AVCodec& encoder, int source_format) {
  const int source_bytes = av_get_bytes_per_sample(static_cast<AVSampleFormat>(source_format));
  return std::ranges::min(lists_of(encoder).sample_formats, {}, [&](AVSampleFormat each) {
    const int bytes = av_get_bytes_per_sample(each);
    return std::pair(bytes < source_bytes, std::abs(bytes - source_bytes));
  });
}

}  // namespace

bool has_room_for(const SoundShape& layout, const SoundShape& source) {
  if (source.speakers == 0) return layout.channels >= source.channels;
  constexpr std::uint64_t sides = AV_CH_SIDE_LEFT | AV_CH_SIDE_RIGHT;
  constexpr std::uint64_t backs = AV_CH_BACK_LEFT | AV_CH_BACK_RIGHT;
  const std::uint64_t missing = source.speakers & ~layout.speakers;
  const std::uint64_t free = layout.speakers & ~source.speakers;
  // A free pair of surrounds stands in for the other pair or for the back centre, and a free front pair for
  // mono.
  const bool has_free_surrounds = (free & sides) == sides || (free & backs) == backs;
  return missing == 0 || source.channels == 1 ||
         (has_free_surrounds && (missing == sides || missing == backs || missing == AV_CH_BACK_CENTER));
}

bool is_lossy(AVCodecID codec) {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get(codec);
  return descriptor != nullptr && (descriptor->props & AV_CODEC_PROP_LOSSY) != 0;
}

AvCodec open_sound_encoder(const SoundEncoding& encoding, const ContainerKind& container,
                           const std::string& name, const Notify& notify) {
  const AVCodec& encoder = encoding.encoder;
  const int rate = nearest_rate(
      encoder, container.name() == "mxf" || container.is_streamed() ? 48'000 : encoding.source.rate);
  std::string cause = fmt::format("it has no layout of {} channels", encoding.channels.value_or(0));
  for (const std::uint64_t speakers : layouts_to_try(encoding)) {
    std::vector<std::string> warnings;
    EncoderWarnings tap(encoder, [&](const std::string& line) { warnings.push_back(line); });
    AvCodec codec(allocated(avcodec_alloc_context3(&encoder)));
    codec->opaque = tap.opaque();
    codec->sample_fmt = nearest_format(encoder, encoding.source_format);
    codec->sample_rate = rate;
    codec->time_base = {1, rate};
    codec->ch_layout = layout_of(speakers);
    if (encoding.bitrate) codec->bit_rate = *encoding.bitrate;
    if ((container.muxer().flags & AVFMT_GLOBALHEADER) != 0) codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    // Left to itself, FFmpeg's wrapper of libopus mixes up the speakers of 5.0 and 6.1.
    if (std::popcount(speakers) > 2) av_opt_set(codec.get(), "mapping_family", "1", AV_OPT_SEARCH_CHILDREN);
    listen_to_libav();
    const int result = avcodec_open2(codec.get(), &encoder, nullptr);
    codec->opaque = nullptr;
    if (result >= 0) {
      std::ranges::for_each(warnings, notify);
      return codec;
    }
    cause = cause_of(result);
  }
  throw Error(Fault::usage, fmt::format("{} cannot encode {}: {}", encoder.name, name, cause));
}

}  // namespace reelay

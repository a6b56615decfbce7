#include "pipeline/media/tracks/sound_writers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pipeline/media/mux/encoder_choice.hpp"
#include "pipeline/media/mux/sound_encoder.hpp"
#include "pipeline/media/tracks/sound_converter.hpp"
#include "pipeline/media/tracks/sound_copier.hpp"

namespace reelay {
namespace {

using Writers = std::vector<std::unique_ptr<TrackWriter>>;

/// Matroska has no labels for PCM, so players take the usual ones for its number of channels.
bool loses_speakers(const ContainerKind& container, const SideTrack& track) {
  const SoundShape shape(*track.parameters);
  AVChannelLayout usual{};
  av_channel_layout_default(&usual, shape.channels);
  return container.is_matroska() && is_pcm(track.parameters->codec_id) && shape.speakers != 0 &&
         shape.channels <= 8 && !has_room_for({shape.rate, usual}, shape);
}

bool container_takes(const ContainerKind& container, const SideTrack& track, const EncoderOptions& options) {
  const AVCodecID codec = track.parameters->codec_id;
  const bool fits_rate = container.name() != "mxf" || track.parameters->sample_rate == 48'000;
  // Newer versions of FFmpeg put PCM into MP4, where few players find it.
  const bool is_hidden = container.name() == "mp4" && av_get_exact_bits_per_sample(codec) != 0;
  const bool plays = options.audio_codec == "copy" || (!is_hidden && !loses_speakers(container, track));
  return container.holds(codec) && fits_rate && plays;
}

/// Whether the track changes in a way that players of a copy would miss.
bool outgrows_header(const ContainerKind& container, const SideTrack& track) {
  if (!track.widest || container.is_broadcast()) return false;
  return track.changes_rate || !container.is_matroska() || track.parameters->codec_id == AV_CODEC_ID_AAC;
}

std::unique_ptr<TrackWriter> convert(const TrackJob& job, const SoundEncoding& encoding, ChannelSource source,
                                     const Notify& notify) {
  auto converter = std::make_unique<SoundConverter>(
      job, open_sound_encoder(encoding, job.muxer.kind(), job.track.name, notify), source, notify);
  const AVCodecContext& encoder = converter->encoder();
  AVStream& stream = job.add_stream(encoder.time_base);
  succeed(avcodec_parameters_from_context(stream.codecpar, &encoder), "describe the sound");
  if (source.first_channel > 0) stream.disposition &= ~AV_DISPOSITION_DEFAULT;
  if (encoding.source.speakers == 0 && !encoding.channels && is_pcm(encoder.codec_id))
    stream.codecpar->ch_layout = {.order = AV_CHANNEL_ORDER_UNSPEC,
                                  .nb_channels = encoder.ch_layout.nb_channels};
  converter->send_to([&muxer = job.muxer, &stream, tick = encoder.time_base](AvPacket packet) {
    muxer.write(stream, std::move(packet), tick);
  });
  const bool has_subwoofer = (encoder.ch_layout.u.mask & AV_CH_LOW_FREQUENCY) != 0;
  if (encoding.source.speakers == 0 && has_subwoofer && is_lossy(encoder.codec_id)) {
    notify(fmt::format("{} does not name its speakers: taken as {}, so channel 4 keeps only its bass (LFE)",
                       job.track.name, channels_text({encoder.sample_rate, encoder.ch_layout})));
  } else if (encoding.source.speakers == 0 && encoding.source.channels == 6 && !has_subwoofer) {
    notify(fmt::format("{} does not name its speakers: taken as 5.1, so channel 4 (LFE) is left out",
                       job.track.name));
  }
  return converter;
}

Writers convert_all(const TrackJob& job, const SideTrack* right, const AVCodec& encoder,
                    const EncoderOptions& options, const Notify& notify) {
  SoundEncoding encoding{encoder, job.track.widest_shape(), job.track.parameters->format,
                         options.audio_channels, options.audio_bitrate};
  Writers writers;
  const int channels = encoding.source.channels;
  const int most_kept_apart = is_lossy(encoder.id) ? 6 : is_pcm(encoder.id) ? channels : 8;
  if (encoding.source.speakers != 0 || channels <= most_kept_apart || options.audio_channels) {
    writers.push_back(convert(job, encoding, {.right = right}, notify));
    if (right != nullptr)
      notify(fmt::format("{} and {} are joined as left and right", job.track.name, right->name));
    return writers;
  }
  // So many are usually microphones or mixes, which a surround layout would filter and scatter.
  for (int first = 0; first < channels; first += 2) {
    encoding.source = {encoding.source.rate,
                       layout_of(first + 1 < channels ? AV_CH_LAYOUT_STEREO : AV_CH_LAYOUT_MONO)};
    writers.push_back(convert(job, encoding, {.first_channel = first}, notify));
  }
  notify(
      fmt::format("{} has {} channels and does not name their speakers, so each pair becomes a track; "
                  "--audio-channels makes one of them",
                  job.track.name, channels));
  return writers;
}

}  // namespace

void check_sound_options(const ContainerKind& container, const EncoderOptions& options) {
  const AVCodec* named = named_sound_encoder(container, options);
  if (!options.audio_channels && !options.audio_bitrate) return;
  const char* option = options.audio_bitrate ? "--audio-bitrate" : "--audio-channels";
  if (options.audio_codec == "copy" || options.audio_codec == "none") {
    throw Error(Fault::usage,
                fmt::format("{} is for converted sound, so it does not go with --audio-codec {}", option,
                            options.audio_codec));
  }
  const AVCodecID codec = named != nullptr ? named->id : container.default_sound(false);
  if (codec == AV_CODEC_ID_NONE)
    throw Error(Fault::usage, fmt::format("{} holds no sound, so it takes no {}", container.name(), option));
  if (options.audio_bitrate && !is_lossy(codec))
    throw Error(Fault::usage,
                fmt::format("{} is lossless, so it takes no {}", avcodec_get_name(codec), option));
}

const SideTrack* right_of_mono_pair(const SideContent& content, const SideTrack& left) {
  const auto* right = std::find_if(&left + 1, content.tracks.data() + content.tracks.size(),
                                   [](const SideTrack& track) { return track.is_sound(); });
  if (!left.is_sound() || right == content.tracks.data() + content.tracks.size()) return nullptr;
  const auto traits = [](const SideTrack& track) {
    const auto language = track.tags.find("language");
    return std::tuple(track.widest_shape(), track.parameters->codec_id,
                      track.disposition & ~AV_DISPOSITION_DEFAULT,
                      language != track.tags.end() ? language->second : "und");
  };
  return left.widest_shape().channels == 1 && traits(left) == traits(*right) ? right : nullptr;
}

Writers sound_writers(const TrackJob& job, const SideTrack* right, const EncoderOptions& options,
                      const Notify& notify) {
  const ContainerKind& container = job.muxer.kind();
  const SideTrack& track = job.track;
  if (options.audio_codec == "none") return {};
  if (const AVCodec* named = named_sound_encoder(container, options))
    return convert_all(job, right, *named, options, notify);

  const bool is_taken = container_takes(container, track, options);
  if (options.audio_codec == "copy" && !is_taken) {
    throw Error(Fault::usage, fmt::format("{} cannot hold {} as it is; leave out --audio-codec to convert it",
                                          container.name(), track.name));
  }
  const bool changes = options.audio_codec != "copy" && outgrows_header(container, track);
  const bool is_asked =
      options.audio_bitrate ||
      (options.audio_channels && (track.widest || *options.audio_channels != track.widest_shape().channels));
  Writers writers;
  if (is_taken && !changes && !is_asked) {
    writers.push_back(copy_sound(job, notify));
    return writers;
  }
  const AVCodec* encoder =
      usual_encoder(container.default_sound(!is_lossy(track.parameters->codec_id) && !options.audio_bitrate));
  if (encoder == nullptr) {
    tell_dropped(notify, track.name, container);
    return {};
  }
  writers = convert_all(job, right, *encoder, options, notify);
  notify(fmt::format("{} {}is converted to {} for {}", track.name,
                     changes ? "changes its channels or rate midway, so it " : "",
                     avcodec_get_name(encoder->id), container.name()));
  return writers;
}

}  // namespace reelay

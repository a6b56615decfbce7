#include "pipeline/media/tracks/side_writer.hpp"

extern "C" {
#include <libavutil/timecode.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "pipeline/media/mux/encoder_choice.hpp"

namespace reelay {
namespace {

bool is_sound_track(const SideTrack& track) { return track.parameters->codec_type == AVMEDIA_TYPE_AUDIO; }

bool has_property(const SideTrack& track, int property) {
  const AVCodecDescriptor* codec = avcodec_descriptor_get(track.parameters->codec_id);
  return codec != nullptr && (codec->props & property) != 0;
}

void tell_dropped(const Notify& notify, const std::string& what, const ContainerKind& container) {
  notify(fmt::format("dropped {}: {} cannot hold it", what, container.name()));
}

/// The output begins with its first frame, unless sound comes before that.
OutputSpan choose_span(const SideContent& content, double first_frame, bool has_sound) {
  constexpr double slowest_frame = 0.2;
  const bool is_cut = content.start > 0;
  const bool sound_leads = has_sound && first_frame - content.start > (is_cut ? slowest_frame : 0);
  const double origin = sound_leads ? content.start : first_frame;
  const double begin = first_frame - content.start > slowest_frame ? content.start : origin;
  return {origin, begin + content.duration.value_or(INFINITY), is_cut};
}

/// The moment that `text` names in the input's frames, counted in the output's.
std::optional<AVTimecode> timecode_at_rate(const std::string& text, AVRational input_rate, AVRational rate) {
  AVTimecode given{};
  if (av_timecode_init_from_string(&given, input_rate, text.c_str(), nullptr) < 0) return std::nullopt;
  AVTimecode result{};
  if (av_timecode_init(&result, rate, 0, 0, nullptr) < 0) return std::nullopt;
  // Only the multiples of 30000/1001 can drop numbers.
  const bool drops = (given.flags & AV_TIMECODE_FLAG_DROPFRAME) != 0;
  if (drops && result.fps % 30 == 0 && rate.den != 1) result.flags = given.flags;
  // Dropped numbers follow the clock, and others count whole frames a second.
  const auto per_second = [](const AVTimecode& code) {
    return (code.flags & AV_TIMECODE_FLAG_DROPFRAME) != 0 ? code.fps / 1.001 : code.fps;
  };
  result.start = static_cast<int>(std::lround(given.start * per_second(result) / per_second(given)));
  return result;
}

}  // namespace

SideWriter::SideWriter(SideTracks& tracks, Muxer& muxer, AVStream& video, double first_frame,
                       Ratio input_rate, const EncoderOptions& options, const Notify& notify)
    : tracks_(tracks), muxer_(muxer) {
  const SideContent& content = tracks.content();
  const bool has_sound = options.audio_codec != "none" &&
                         muxer.kind().default_sound(false) != AV_CODEC_ID_NONE &&
                         std::ranges::any_of(content.tracks, is_sound_track);
  span_ = choose_span(content, first_frame, has_sound);
  add_tags(&muxer.context().metadata, content.file_tags);
  add_tags(&video.metadata, content.video_tags);
  for (const SideTrack& track : content.tracks) {
    try {
      const TrackJob job{track, span_, muxer};
      writers_.push_back(is_sound_track(track) ? sound_writer(job, options, notify)
                                               : other_writer(job, notify));
    } catch (const Error& error) {
      if (error.fault() != Fault::input) throw;
      notify(fmt::format("dropped {}: {}", track.name, error.what()));
      writers_.emplace_back();
    }
  }
  for (const std::string& name : content.left_out) notify("dropped " + name);
  add_chapters(notify);
  add_timecode(video.avg_frame_rate, input_rate, first_frame, notify);
}

std::unique_ptr<TrackWriter> SideWriter::sound_writer(const TrackJob& job, const EncoderOptions& options,
                                                      const Notify& notify) const {
  const ContainerKind& container = muxer_.kind();
  if (options.audio_codec == "none") return nullptr;
  if (const AVCodec* named = named_sound_encoder(container, options))
    return convert_sound(job, *named, notify);
  const bool fits_rate = container.name() != "mxf" || job.track.parameters->sample_rate == 48'000;
  // Newer versions of FFmpeg put PCM into MP4, where few players find it.
  const bool plays = options.audio_codec == "copy" || container.name() != "mp4" ||
                     av_get_exact_bits_per_sample(job.track.parameters->codec_id) == 0;
  if (container.holds(job.track.parameters->codec_id) && fits_rate && plays) return copy_track(job);
  if (options.audio_codec == "copy") {
    throw Error(Fault::usage, fmt::format("{} cannot hold {} as it is; leave out --audio-codec to convert it",
                                          container.name(), job.track.name));
  }
  const AVCodec* encoder =
      usual_encoder(container.default_sound(!has_property(job.track, AV_CODEC_PROP_LOSSY)));
  if (encoder == nullptr) {
    tell_dropped(notify, job.track.name, container);
    return nullptr;
  }
  auto writer = convert_sound(job, *encoder, notify);
  notify(fmt::format("{} is converted to {} for {}", job.track.name, avcodec_get_name(encoder->id),
                     container.name()));
  return writer;
}

std::unique_ptr<TrackWriter> SideWriter::other_writer(const TrackJob& job, const Notify& notify) const {
  const ContainerKind& container = muxer_.kind();
  const AVCodecParameters& source = *job.track.parameters;
  if (source.codec_type == AVMEDIA_TYPE_ATTACHMENT ? container.name() == "mkv"
                                                   : container.holds(source.codec_id)) {
    return copy_track(job);
  }
  const AVCodec* encoder = usual_encoder(container.default_subtitles());
  if (encoder != nullptr && has_property(job.track, AV_CODEC_PROP_TEXT_SUB))
    return convert_subtitles(job, *encoder);
  tell_dropped(notify, job.track.name, container);
  return nullptr;
}

void SideWriter::add_chapters(const Notify& notify) {
  const std::vector<Chapter>& chapters = tracks_.content().chapters;
  if (chapters.empty()) return;
  if (!muxer_.kind().is_quicktime() && !muxer_.kind().is_matroska()) {
    return tell_dropped(notify, "the list of chapters", muxer_.kind());
  }
  AVFormatContext& context = muxer_.context();
  context.chapters = static_cast<AVChapter**>(allocated(av_calloc(chapters.size(), sizeof(AVChapter*))));
  constexpr AVRational tick{1, 1000};
  for (const Chapter& chapter : chapters) {
    const std::int64_t start = std::max<std::int64_t>(to_ticks(chapter.start - span_.origin, tick), 0);
    const std::int64_t end = to_ticks(std::min(chapter.end, span_.end) - span_.origin, tick);
    if (end < start || (end == start && chapter.end > chapter.start)) continue;
    auto* added = static_cast<AVChapter*>(allocated(av_mallocz(sizeof(AVChapter))));
    context.chapters[context.nb_chapters++] = added;
    *added = {.id = context.nb_chapters, .time_base = tick, .start = start, .end = end};
    add_tags(&added->metadata, chapter.tags);
  }
}

void SideWriter::add_timecode(AVRational rate, Ratio input_rate, double first_frame, const Notify& notify) {
  const SideContent& content = tracks_.content();
  const ContainerKind& container = muxer_.kind();
  if (content.timecode.empty()) return;
  if (!container.is_quicktime() && !container.is_matroska() && container.name() != "mxf") {
    return tell_dropped(notify, "the timecode", container);
  }
  std::optional<AVTimecode> start = timecode_at_rate(content.timecode, to_av(input_rate), rate);
  if (!start) {
    return notify(
        fmt::format("dropped the timecode {}: it does not fit the frame rate", excerpt(content.timecode)));
  }
  start->flags |= AV_TIMECODE_FLAG_24HOURSMAX;
  const std::int64_t frames =
      std::clamp<std::int64_t>(to_ticks(first_frame - content.video_start, av_inv_q(rate)), 0, INT32_MAX / 4);
  std::array<char, AV_TIMECODE_STR_SIZE> text{};
  add_tags(&muxer_.context().metadata,
           {{"timecode", av_timecode_make_string(&*start, text.data(), static_cast<int>(frames))}});
}

void SideWriter::write_until(double seconds) {
  // In short steps across all tracks, so that a long stretch is still interleaved.
  constexpr double step = 0.25;
  while (true) {
    const std::optional<double> earliest = tracks_.earliest();
    if (!earliest || *earliest > seconds + span_.origin) return;
    for (std::size_t track = 0; track < writers_.size(); ++track) {
      while (AvPacket packet = tracks_.take(track, std::min(*earliest + step, seconds + span_.origin))) {
        if (writers_[track] && !writers_[track]->write(std::move(packet))) tracks_.count_bad_packet();
      }
    }
  }
}

void SideWriter::finish(double video_end) {
  // A reader that was stopped has read sound for frames that never came.
  if (!tracks_.complete()) span_.end = std::min(span_.end, span_.origin + video_end);
  write_until(INFINITY);
  for (const auto& writer : writers_) {
    if (writer) writer->finish();
  }
}

void name_all_as_dropped(const SideContent& content, const ContainerKind& container,
                         const EncoderOptions& options, const Notify& notify) {
  for (const SideTrack& track : content.tracks) {
    if (!is_sound_track(track) || options.audio_codec != "none") tell_dropped(notify, track.name, container);
  }
  for (const std::string& name : content.left_out) notify("dropped " + name);
  if (!content.chapters.empty()) tell_dropped(notify, "the list of chapters", container);
  if (!content.timecode.empty()) tell_dropped(notify, "the timecode", container);
}

}  // namespace reelay

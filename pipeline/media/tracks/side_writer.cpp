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
#include "pipeline/media/tracks/output_tags.hpp"
#include "pipeline/media/tracks/sound_writers.hpp"

namespace reelay {
namespace {

bool is_text(const SideTrack& track) {
  const AVCodecDescriptor* codec = avcodec_descriptor_get(track.parameters->codec_id);
  return codec != nullptr && (codec->props & AV_CODEC_PROP_TEXT_SUB) != 0;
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
                         std::ranges::any_of(content.tracks, &SideTrack::is_sound);
  span_ = choose_span(content, first_frame, has_sound);
  TagSieve sieve(options.metadata);
  for (const SideTrack& track : content.tracks) {
    try {
      if (takers_.contains(track.index) || !sieve.passes(track)) continue;
      if (track.is_sound() && muxer.kind().is_streamed() && !writers_.empty())
        throw Error(Fault::input, "a stream has one sound track, which --audio-tracks chooses");
      add_track(track, options, notify);
    } catch (const Error& error) {
      if (error.fault() != Fault::input) throw;
      notify(fmt::format("dropped {}: {}", track.name, error.what()));
    }
  }
  for (const std::string& name : content.left_out) notify("dropped " + name);
  tell_if_subtitles_come_on(notify);
  if (sieve.passes_descriptions()) {
    add_chapters(notify);
    add_timecode(video.avg_frame_rate, input_rate, first_frame, notify);
  }
  add_input_tags(content, muxer, video, sieve, notify);
  sieve.sift_parts(muxer.context());
  sieve.tell(muxer.context(), notify);
}

void SideWriter::add_track(const SideTrack& track, const EncoderOptions& options, const Notify& notify) {
  const TrackJob job{track, span_, muxer_};
  const SideTrack* right = right_of_mono_pair(tracks_.content(), track);
  const bool joins = right != nullptr && options.audio_channels == 2;
  std::vector<std::unique_ptr<TrackWriter>> made;
  if (track.is_sound()) {
    made = sound_writers(job, joins ? right : nullptr, options, notify);
  } else if (auto writer = other_writer(job, notify)) {
    made.push_back(std::move(writer));
  }
  if (right != nullptr && !joins && !made.empty() && muxer_.kind().name() != "mxf" &&
      !std::exchange(told_of_mono_pair_, true)) {
    notify(fmt::format(
        "{} and {} are mono, and a player takes only one; --audio-channels 2 joins them as stereo",
        track.name, right->name));
  }
  for (auto& writer : made) {
    takers_[track.index].push_back(writer.get());
    if (joins) takers_[right->index].push_back(writer.get());
    writers_.push_back(std::move(writer));
  }
}

bool SideWriter::add_caption_track(const Notify& notify) {
  const AVCodec* encoder = usual_encoder(muxer_.kind().default_subtitles());
  if (encoder == nullptr) return false;
  captions_ = {.name = "the captions",
               .parameters = AvParameters(allocated(avcodec_parameters_alloc())),
               .time_base = {1, 1000}};
  captions_.parameters->codec_type = AVMEDIA_TYPE_SUBTITLE;
  captions_.parameters->codec_id = AV_CODEC_ID_EIA_608;
  caption_writer_ = writers_.emplace_back(convert_subtitles({captions_, span_, muxer_}, *encoder)).get();
  tell_if_subtitles_come_on(notify);
  return true;
}

void SideWriter::write_captions(std::span<const std::uint8_t> triplets, double seconds) {
  AvPacket packet = new_packet();
  succeed(av_new_packet(packet.get(), static_cast<int>(triplets.size())), "convert captions");
  std::ranges::copy(triplets, packet->data);
  packet->pts = to_ticks(seconds + span_.origin, captions_.time_base);
  caption_writer_->write(std::move(packet));
}

void SideWriter::tell_if_subtitles_come_on(const Notify& notify) {
  bool has_subtitles = false;
  for (const AVStream* stream : std::span(muxer_.context().streams, muxer_.context().nb_streams)) {
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_SUBTITLE) continue;
    if ((stream->disposition & AV_DISPOSITION_DEFAULT) != 0) return;
    has_subtitles = true;
  }
  if (has_subtitles && muxer_.kind().is_quicktime() && !std::exchange(told_of_subtitles_, true))
    notify(
        fmt::format("the subtitles were off, but in {} the first are on by default", muxer_.kind().name()));
}

std::unique_ptr<TrackWriter> SideWriter::other_writer(const TrackJob& job, const Notify& notify) const {
  const ContainerKind& container = muxer_.kind();
  const AVCodecParameters& source = *job.track.parameters;
  if (source.codec_type == AVMEDIA_TYPE_ATTACHMENT ? container.name() == "mkv"
                                                   : container.holds(source.codec_id)) {
    return copy_track(job);
  }
  const AVCodec* encoder = usual_encoder(container.default_subtitles());
  if (encoder != nullptr && is_text(job.track)) return convert_subtitles(job, *encoder);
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
    if (!earliest || *earliest > seconds + span_.origin) break;
    for (std::size_t track = 0; track < tracks_.content().tracks.size(); ++track) {
      while (AvPacket packet = tracks_.take(track, std::min(*earliest + step, seconds + span_.origin))) {
        bool whole = true;
        for (TrackWriter* writer : takers_[packet->stream_index])
          whole = writer->write(AvPacket(allocated(av_packet_clone(packet.get())))) && whole;
        if (!whole) tracks_.count_bad_packets(1);
      }
    }
  }
  if (seconds < 0) return;
  for (const auto& writer : writers_) writer->reach_origin();
}

void SideWriter::finish(double video_end) {
  // A reader that was stopped has read sound for frames that never came.
  if (!tracks_.complete()) span_.end = std::min(span_.end, span_.origin + video_end);
  write_until(INFINITY);
  for (const auto& writer : writers_) writer->finish();
}

void name_all_as_dropped(const SideContent& content, const ContainerKind& container,
                         const EncoderOptions& options, const Notify& notify) {
  for (const SideTrack& track : content.tracks) {
    if (!track.is_sound() || options.audio_codec != "none") tell_dropped(notify, track.name, container);
  }
  for (const std::string& name : content.left_out) notify("dropped " + name);
  if (!content.chapters.empty()) tell_dropped(notify, "the list of chapters", container);
  if (!content.timecode.empty()) tell_dropped(notify, "the timecode", container);
  if (!content.reel.empty()) tell_dropped(notify, "the name of the reel", container);
  for (const ViewTag& tag : content.view_tags) tell_dropped(notify, tag.name, container);
  if (!content.file_tags.empty())
    notify(
        fmt::format("dropped {}: {} has no place for that", tags_text(content.file_tags), container.name()));
}

}  // namespace reelay

#include "pipeline/media/read/demuxer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "pipeline/media/read/early_end.hpp"
#include "pipeline/media/read/video_decoder.hpp"

namespace reelay {
namespace {

bool is_picture_format(const ContainerInput& container) {
  return container.is("image2pipe") || std::string_view(container.context().iformat->name).ends_with("_pipe");
}

/// Cameras append previews, depth maps and films to a photograph. Under other names it is a stream of them.
bool is_photograph(const ContainerInput& container, const InputName& input) {
  return (is_picture_format(container) || container.is("mjpeg")) &&
         av_match_ext(input.text().c_str(), "jpg,jpeg,jfif,mpo,png,tga") != 0;
}

}  // namespace

Demuxer::Demuxer(const InputName& input, const ReaderOptions& options, FramePool& pool,
                 const std::stop_token& stop)
    : tap_([this](const LogLine& line) { hear(line); }),
      container_(input, options, stop, tap_),
      programs_(container_.context()),
      is_still_(is_photograph(container_, input)) {
  logged_errors_ = 0;  // Ordinary files have oddities in their headers.
  if (container_.is("yuv4mpegpipe")) y4m_.emplace(container_.context(), pool);
  const std::int64_t header_end = container_.is("mov") ? avio_tell(container_.context().pb) : 0;
  study_streams();
  errors_while_studying_ = logged_errors_.exchange(0);
  if (container_.context().pb != nullptr) studied_until_ = avio_tell(container_.context().pb);
  choose_video(options.tracks, stop);
  const AVIndexEntry* first = avformat_index_get_entry(video_, 0);
  index_came_too_late_ = !container_.seekable() && first != nullptr && first->pos < header_end;
  // Older versions leave the flag off bare bitstreams, which are the formats that have this option.
  AVFormatContext& context = container_.context();
  has_times_ = (context.iformat->flags & AVFMT_NOTIMESTAMPS) == 0 &&
               av_opt_find(&context, "raw_packet_size", nullptr, 0, AV_OPT_SEARCH_CHILDREN) == nullptr;
  if (input.is(InputName::Kind::url)) judge_liveness(input);
}

std::optional<double> Demuxer::claimed_duration() const {
  const AVFormatContext& context = container_.context();
  if (context.duration > 0 && context.duration_estimation_method != AVFMT_DURATION_FROM_BITRATE)
    return to_seconds(context.duration, {1, AV_TIME_BASE});
  if (video_->duration > 0) return to_seconds(video_->duration, video_->time_base);
  return std::nullopt;
}

void Demuxer::judge_liveness(const InputName& input) {
  AVIOContext* io = container_.context().pb;
  const bool is_file = !container_.is_playlist() && io != nullptr && avio_size(io) > 0;
  // What comes through a bare socket may claim the length of its first piece.
  is_live_ = is_bare_socket(input) || (!is_file && !claimed_duration());
  if (!is_live_) return;
  // Anything else over HTTP may be a file that is sent in chunks.
  if (container_.is_playlist()) {
    delivery_ = Delivery::in_segments;
  } else if (container_.is_pushed() || container_.is("mpjpeg")) {
    delivery_ = Delivery::pushed;
    container_.wait_at_most(longest_stall);
  }
}

std::optional<double> Demuxer::join_at_key_frame(std::optional<double> seen_until,
                                                 const std::stop_token& stop) {
  // A stream that refreshes its picture piece by piece may mark no frame at all.
  constexpr int most_frames_without_key = 600;
  constexpr std::size_t most_leading_packets = 64;  // Of sound, which may be sent ahead of its picture.
  constexpr double minute = 60;
  std::deque<AvPacket> leading;
  int frames_without_key = 0;
  while (AvPacket packet = read(stop)) {
    if (packet->stream_index != video_->index) {
      if (leading.size() == most_leading_packets) leading.pop_front();
      leading.push_back(std::move(packet));
      continue;
    }
    // RTSP's very first packet comes without a time.
    const std::int64_t ticks = packet->pts != AV_NOPTS_VALUE          ? packet->pts
                               : video_->start_time != AV_NOPTS_VALUE ? video_->start_time - packet->duration
                                                                      : 0;
    const double time = to_seconds(ticks, video_->time_base);
    const bool is_key = (packet->flags & AV_PKT_FLAG_KEY) != 0;
    frames_without_key = is_key ? 0 : frames_without_key + 1;
    if (!is_key && frames_without_key < most_frames_without_key) continue;
    if (seen_until && time <= *seen_until && time > *seen_until - minute) continue;
    joined_ = std::move(leading);
    joined_.push_back(std::move(packet));
    // To join in the middle of a picture is no damage.
    bad_packets_ = errors_while_studying_ = logged_errors_ = 0;
    return time;
  }
  return std::nullopt;
}

/// Some cuts and losses are told only in the log.
void Demuxer::hear(const LogLine& line) {
  const std::string_view pattern = line.pattern;
  if (line.from_network) {
    // HTTP ends alike whether or not its last chunk has come.
    if (pattern.starts_with("Chunked encoding data size")) awaits_last_chunk_ = true;
    if (pattern.starts_with("Last chunk received")) awaits_last_chunk_ = false;
    if (pattern.starts_with("Stream ends prematurely")) ++logged_errors_;
  } else if (pattern.starts_with("File ended prematurely") ||
             pattern.starts_with("Failed to reload playlist")) {
    logged_early_end_ = true;
  } else if ((line.level <= AV_LOG_ERROR && pattern.find("partial file") == std::string_view::npos) ||
             pattern.starts_with("Failed to open segment") || pattern.starts_with("RTP: missed")) {
    ++logged_errors_;
  }
}

void Demuxer::study_streams() {
  for (const AVStream* stream : container_.streams()) {
    declared_.push_back(copy_of(*stream->codecpar));
    if (is_moving_picture(stream)) {
      check_picture_size(container_.label(), stream->codecpar->width, stream->codecpar->height);
    }
  }
  if (is_picture_format(container_) && avio_size(container_.context().pb) <= 0) {
    // FFmpeg reads a whole file at once, which a pipe has no size for. Its parsers find the ends of most
    // pictures.
    constexpr int piece_bytes = 4096;
    av_opt_set_int(&container_.context(), "frame_size", piece_bytes, AV_OPT_SEARCH_CHILDREN);
    const std::unique_ptr<AVCodecParserContext, decltype(&av_parser_close)> parser(
        av_parser_init(container_.streams()[0]->codecpar->codec_id), av_parser_close);
    is_one_piped_picture_ = !parser;
  }
  // For these it would only read and decode the first pictures twice, before any check of their size.
  if (y4m_ || is_picture_format(container_)) return;
  const int result = container_.study_streams([this] {
    if (!container_.is("mpegts")) return;
    // FFmpeg has set it for its study, and would go on listing the streams that a programme has lost.
    av_opt_set_int(&container_.context(), "skip_clear", 0, AV_OPT_SEARCH_CHILDREN);
    programs_.add_newcomers();
  });
  if (result == AVERROR(ENOMEM)) succeed(result, "study the input");
  container_.throw_if_cut_off(0);
}

void Demuxer::choose_video(const TrackChoice& choice, const std::stop_token& stop) {
  const AVFormatContext& context = container_.context();
  programs_.add_newcomers();
  std::map<int, std::int64_t> frames;
  for (const int index : video_candidates(context, programs_, choice, container_.label())) frames[index] = 0;
  const bool are_listed =
      std::ranges::all_of(frames, [&](auto entry) { return context.streams[entry.first]->nb_frames > 0; });

  // Two frames tell a video from a picture. It takes more to tell it from stills, which no programme is.
  const bool are_programs = programs_.all().size() > 1;
  const std::int64_t enough_frames = are_programs || are_listed ? 2 : 100;
  constexpr std::size_t most_packets = 4000;
  constexpr std::int64_t most_bytes = 64 << 20;
  const auto in_doubt = [&] {
    const auto [fewest, most] = std::ranges::minmax(frames | std::views::values);
    return frames.size() > 1 && (fewest < 2 || most < enough_frames);
  };
  for (std::int64_t bytes = 0; in_doubt() && ahead_.size() < most_packets && bytes < most_bytes;) {
    AvPacket packet = read_packet(stop);
    if (!packet) break;
    bytes += packet->size;
    if (frames.contains(packet->stream_index)) ++frames[packet->stream_index];
    ahead_.push_back(std::move(packet));
  }
  for (auto& [index, count] : frames) {
    if (!ended_) count = std::max(count, context.streams[index]->nb_frames);
    if (are_programs) count = std::min(count, enough_frames);
  }
  video_ = context.streams[best_video(context, frames)];
  check_picture_size(container_.label(), video_->codecpar->width, video_->codecpar->height);
  companions_ = companions_of(*video_, context, programs_, choice, container_.label());
  if (companions_.program) programs_.follow(*companions_.program);
}

const AVCodecParameters& Demuxer::declared_video() const {
  return video_->index < std::ssize(declared_) ? *declared_[video_->index] : *video_->codecpar;
}

AvPacket Demuxer::read(const std::stop_token& stop) {
  if (!joined_.empty()) {
    AvPacket packet = std::move(joined_.front());
    joined_.pop_front();
    return packet;
  }
  while (true) {
    if (ahead_.empty()) ahead_.push_back(read_packet(stop));
    AvPacket packet = std::move(ahead_.front());
    ahead_.pop_front();
    if (!packet) return nullptr;
    if (const std::optional<int> role = programs_.role_of(*packet)) {
      packet->stream_index = *role;
      return packet;
    }
  }
}

int Demuxer::read_from_container(AVPacket& packet) {
  if (y4m_) return y4m_->read(packet);
  const int result = av_read_frame(&container_.context(), &packet);
  if (result < 0 || !is_one_piped_picture_) return result;
  for (const AvPacket piece = new_packet(); av_read_frame(&container_.context(), piece.get()) >= 0;
       av_packet_unref(piece.get())) {
    succeed(av_grow_packet(&packet, piece->size), "read a picture");
    std::copy_n(piece->data, piece->size, packet.data + packet.size - piece->size);
  }
  return result;
}

AvPacket Demuxer::read_packet(const std::stop_token& stop) {
  constexpr int most_failures = 1000;
  AvPacket packet = new_packet();
  for (int failures = 0; !ended_ && !stop.stop_requested();) {
    container_.begin_waiting(stop);
    const int result = read_from_container(*packet);
    if (container_.file() != nullptr) container_.file()->throw_if_failed();
    if (stop.stop_requested() && (result < 0 || (packet->flags & AV_PKT_FLAG_CORRUPT) != 0)) break;
    if (result >= 0) {
      note_packet(*packet);
      ended_ = is_still_;
      return packet;
    }
    const AVIOContext* io = container_.context().pb;
    if (const auto failure = container_.network_failure(result)) {
      network_failure_ = *failure;
      ended_ = ended_early_ = true;
    } else if (result == AVERROR_EOF || (io != nullptr && io->eof_reached != 0)) {
      note_end();
    } else if (++failures == most_failures) {
      ended_ = ended_early_ = true;
    } else if (failures == 1 && result != AVERROR(EAGAIN)) {
      ++bad_packets_;
    }
  }
  return nullptr;
}

void Demuxer::note_packet(const AVPacket& packet) {
  last_was_bad_ = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
  last_position_ = std::max(last_position_, packet.pos);
  if (!container_.is("mpegts") || !is_moving_picture(container_.streams()[packet.stream_index])) {
    if (last_was_bad_) ++bad_packets_;
    return;
  }
  // Joining two whole transport streams breaks their packet count too. That shows at most two frames before
  // the second one's key frame, and loses nothing.
  constexpr int frames_to_joint = 2;
  if (break_countdown_ > 0 && (packet.flags & AV_PKT_FLAG_KEY) != 0) break_countdown_ = 0;
  if (break_countdown_ > 0) {
    --break_countdown_;
    if (break_countdown_ == 0 || last_was_bad_) ++bad_packets_;
  }
  if (last_was_bad_) break_countdown_ = frames_to_joint;
}

void Demuxer::note_end() {
  if (!ended_early_) {
    // In a cut MP4, one track may go on after another has run into the end.
    retries_at_end_ = container_.is("mov") && container_.seekable() ? packets_beyond_end(container_) : 0;
    const AVIOContext* io = container_.context().pb;
    if (awaits_last_chunk_ && io != nullptr && io->eof_reached != 0 && !container_.is_playlist())
      network_failure_ = "the server hung up";
    ended_early_ = !network_failure_.empty() || programs_.has_lost(video_ != nullptr ? video_->index : -1) ||
                   logged_early_end_ || last_was_bad_ || (y4m_ && y4m_->was_cut()) ||
                   is_cut_short(container_, last_position_);
  }
  ended_ = retries_at_end_-- <= 0;
}

bool Demuxer::seek(std::int64_t time, const std::stop_token& stop) {
  container_.begin_waiting(stop);

  const std::int64_t errors = logged_errors_;
  const bool arrived =
      y4m_ ? y4m_->seek(time)
           : av_seek_frame(&container_.context(), video_->index, time, AVSEEK_FLAG_BACKWARD) >= 0;
  logged_errors_ = errors;
  if (arrived) forget_place();
  return arrived;
}

void Demuxer::seek_to_byte(std::int64_t position) {
  if (av_seek_frame(&container_.context(), -1, position, AVSEEK_FLAG_BYTE) >= 0) forget_place();
}

void Demuxer::forget_place() {
  ahead_.clear();
  programs_.restart();
  break_countdown_ = 0;
  ended_ = ended_early_ = last_was_bad_ = false;
}

Damage Demuxer::damage() const {
  const std::int64_t seen =
      bad_packets_ + (y4m_ ? y4m_->bad_markers() : 0) + (ended_ && break_countdown_ > 0 ? 1 : 0);
  // Studying reads ahead, perhaps beyond the part that is wanted.
  const std::int64_t logged =
      logged_errors_ + (ended_ || last_position_ >= studied_until_ ? errors_while_studying_ : 0);
  return {.bad_packets = std::max(seen, logged), .ended_early = ended_early_};
}

}  // namespace reelay

#include "pipeline/media/read/demuxer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "pipeline/media/read/early_end.hpp"
#include "pipeline/media/read/video_decoder.hpp"

namespace reelay {
namespace {

bool is_moving_picture(const AVStream* stream) {
  constexpr int pictures = AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS;
  return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && (stream->disposition & pictures) == 0;
}

bool is_picture_format(const ContainerInput& container) {
  return container.is("image2pipe") || std::string_view(container.context().iformat->name).ends_with("_pipe");
}

/// Cameras append previews, depth maps and films to a photograph. Under other names it is a stream of them.
bool is_photograph(const ContainerInput& container, const InputName& input) {
  return (is_picture_format(container) || container.is("mjpeg")) &&
         av_match_ext(input.text().c_str(), "jpg,jpeg,jfif,mpo,png,tga") != 0;
}

}  // namespace

Demuxer::Demuxer(const InputName& input, std::chrono::milliseconds network_timeout, FramePool& pool,
                 const std::stop_token& stop)
    : tap_([this](int level, std::string_view pattern) {
        // Matroska tells of a cut, and of what it skips to find its place again, only in the log.
        if (pattern.starts_with("File ended prematurely")) {
          logged_early_end_ = true;
        } else if (level <= AV_LOG_ERROR && pattern.find("partial file") == std::string_view::npos) {
          ++logged_errors_;
        }
      }),
      container_(input, network_timeout, stop, tap_),

      is_still_(is_photograph(container_, input)) {
  logged_errors_ = 0;  // Ordinary files have oddities in their headers.
  if (container_.is("yuv4mpegpipe")) y4m_.emplace(container_.context(), pool);
  const std::int64_t header_end = container_.is("mov") ? avio_tell(container_.context().pb) : 0;
  study_streams();
  errors_while_studying_ = logged_errors_.exchange(0);
  if (container_.context().pb != nullptr) studied_until_ = avio_tell(container_.context().pb);
  choose_video(stop);
  const AVIndexEntry* first = avformat_index_get_entry(video_, 0);
  index_came_too_late_ = !container_.seekable() && first != nullptr && first->pos < header_end;
}

void Demuxer::study_streams() {
  for (const AVStream* stream : container_.streams()) {
    declared_.push_back(copy_of(*stream->codecpar));
    if (is_moving_picture(stream)) {
      check_picture_size(container_.label(), stream->codecpar->width, stream->codecpar->height);
    }
  }
  // For these it would only read and decode the first pictures twice, before any check of their size.
  if (y4m_ || is_picture_format(container_)) return;
  const int result = avformat_find_stream_info(&container_.context(), nullptr);
  if (result == AVERROR(ENOMEM)) succeed(result, "study the input");
  container_.throw_if_cut_off(0);
}

void Demuxer::choose_video(const std::stop_token& stop) {
  std::map<int, int> packets;  // For each candidate, up to the two that tell a video from a picture.
  for (const AVStream* stream : container_.streams()) {
    if (is_moving_picture(stream)) packets[stream->index] = 0;
  }
  if (packets.empty()) throw Error(Fault::input, fmt::format("{} has no video stream", container_.label()));

  constexpr std::size_t most_packets = 2000;
  constexpr std::int64_t most_bytes = 64 << 20;
  const auto in_doubt = [&] {
    return packets.size() > 1 && std::ranges::any_of(packets, [](auto entry) { return entry.second < 2; });
  };
  for (std::int64_t bytes = 0; in_doubt() && ahead_.size() < most_packets && bytes < most_bytes;) {
    AvPacket packet = read_packet(stop);
    if (!packet) break;
    bytes += packet->size;
    if (packets.contains(packet->stream_index)) ++packets[packet->stream_index];
    ahead_.push_back(std::move(packet));
  }
  const auto merit = [&](std::pair<int, int> candidate) {
    const AVStream& stream = *container_.streams()[candidate.first];
    const std::int64_t known = std::max<std::int64_t>(candidate.second, ended_ ? 0 : stream.nb_frames);
    return std::tuple(avcodec_find_decoder(stream.codecpar->codec_id) != nullptr,
                      std::min<std::int64_t>(known, 2),
                      Size{stream.codecpar->width, stream.codecpar->height}.area(),
                      stream.disposition & AV_DISPOSITION_DEFAULT);
  };
  video_ = container_.streams()[std::ranges::max_element(packets, {}, merit)->first];
  check_picture_size(container_.label(), video_->codecpar->width, video_->codecpar->height);
}

const AVCodecParameters& Demuxer::declared_video() const {
  return video_->index < std::ssize(declared_) ? *declared_[video_->index] : *video_->codecpar;
}

AvPacket Demuxer::read(const std::stop_token& stop) {
  if (ahead_.empty()) return read_packet(stop);
  AvPacket packet = std::move(ahead_.front());
  ahead_.pop_front();
  return packet;
}

AvPacket Demuxer::read_packet(const std::stop_token& stop) {
  constexpr int most_failures = 1000;
  AvPacket packet = new_packet();
  for (int failures = 0; !ended_ && !stop.stop_requested();) {
    container_.begin_waiting(stop);
    const int result = y4m_ ? y4m_->read(*packet) : av_read_frame(&container_.context(), packet.get());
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
    ended_early_ = logged_early_end_ || last_was_bad_ || (y4m_ && y4m_->was_cut()) ||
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
  if (!arrived) return false;
  ahead_.clear();
  break_countdown_ = 0;
  ended_ = ended_early_ = last_was_bad_ = false;
  return true;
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

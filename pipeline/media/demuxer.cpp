#include "pipeline/media/demuxer.hpp"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/intreadwrite.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "pipeline/media/pooled_buffers.hpp"
#include "pipeline/media/video_decoder.hpp"

namespace reelay {
namespace {

bool is_moving_picture(const AVStream* stream) {
  constexpr int pictures = AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS;
  return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && (stream->disposition & pictures) == 0;
}

bool is_picture_format(const ContainerInput& container) {
  return std::string_view(container.context().iformat->name).ends_with("_pipe");
}

/// Cameras append previews, depth maps and films to a photograph. Under other names it is a stream of them.
bool is_photograph(const ContainerInput& container, const std::string& input) {
  return is_picture_format(container) && av_match_ext(input.c_str(), "jpg,jpeg,jfif,mpo,png") != 0;
}

}  // namespace

Demuxer::Demuxer(const std::string& input, std::chrono::milliseconds network_timeout, FramePool& pool,
                 const std::stop_token& stop)
    : pool_(pool),
      tap_([this](int level, std::string_view pattern) {
        // Matroska tells of a cut, and of what it skips to find its place again, only in the log.
        if (pattern.starts_with("File ended prematurely")) {
          logged_early_end_ = true;
        } else if (level <= AV_LOG_ERROR && pattern.find("partial file") == std::string_view::npos) {
          ++logged_errors_;
        }
      }),
      container_(input, network_timeout, stop, tap_),
      is_y4m_(container_.is("yuv4mpegpipe")),
      is_still_(is_photograph(container_, input)) {
  logged_errors_ = 0;  // Ordinary files have oddities in their headers.
  study_streams();
  choose_video(stop);
}

void Demuxer::study_streams() {
  for (const AVStream* stream : container_.streams()) {
    declared_.push_back(copy_of(*stream->codecpar));
    if (is_moving_picture(stream)) {
      check_picture_size(container_.label(), stream->codecpar->width, stream->codecpar->height);
    }
  }
  // For these it would only read and decode the first pictures twice, before any check of their size.
  if (is_y4m_ || is_picture_format(container_)) return;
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
    const int result =
        is_y4m_ ? read_y4m_packet(*packet) : av_read_frame(&container_.context(), packet.get());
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
      // In a cut MP4, one track may go on after another has run into the end.
      if (!ended_early_ && container_.is("mov") && container_.seekable())
        retries_at_end_ = packets_beyond_end();
      ended_early_ = ended_early_ || is_cut_short();
      ended_ = retries_at_end_-- <= 0;
    } else if (++failures == most_failures) {
      ended_ = ended_early_ = true;
    } else if (failures == 1 && result != AVERROR(EAGAIN)) {
      ++bad_packets_;
    }
  }
  return nullptr;
}

/// FFmpeg would take fresh memory for each picture, and would not tell of a last one that is cut.
int Demuxer::read_y4m_packet(AVPacket& packet) {
  AVIOContext* io = container_.context().pb;
  constexpr std::string_view marker = "FRAME";
  // Whatever stands before the marker is damage, and whatever follows it on its line is optional.
  std::int64_t skipped = 0;
  for (std::size_t matched = 0; matched < marker.size(); ++skipped) {
    const int letter = avio_r8(io);
    if (avio_feof(io) != 0) {
      logged_early_end_ = skipped > 1 || matched > 0;
      return AVERROR_EOF;
    }
    matched = letter == marker[matched] ? matched + 1 : letter == marker[0] ? 1 : 0;
  }
  if (skipped > std::ssize(marker)) ++bad_packets_;
  while (avio_r8(io) != '\n' && avio_feof(io) == 0) {
  }

  const AVCodecParameters& video = *video_->codecpar;
  const int bytes =
      av_image_get_buffer_size(static_cast<AVPixelFormat>(video.format), video.width, video.height, 1);
  AvBuffer buffer =
      take_pooled_buffer(pool_, succeed(bytes, "size a picture") + AV_INPUT_BUFFER_PADDING_SIZE);
  if (avio_read(io, buffer->data, bytes) != bytes) {
    logged_early_end_ = true;
    return AVERROR_EOF;
  }
  packet.data = buffer->data;
  packet.size = bytes;
  packet.buf = buffer.release();
  packet.pts = packet.dts = next_y4m_frame_++;
  packet.duration = 1;
  packet.flags = AV_PKT_FLAG_KEY;
  return 0;
}

void Demuxer::note_packet(const AVPacket& packet) {
  last_was_bad_ = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
  if (last_was_bad_) ++bad_packets_;
  last_position_ = std::max(last_position_, packet.pos);
}

std::int64_t Demuxer::packets_beyond_end() const {
  AVIOContext* io = container_.context().pb;
  const std::int64_t size = container_.file() != nullptr ? container_.file()->size() : avio_size(io);
  std::int64_t count = 0;
  for (AVStream* stream : container_.streams()) {
    for (int index = avformat_index_get_entries_count(stream) - 1; index >= 0 && size > 0; --index) {
      const AVIndexEntry& entry = *avformat_index_get_entry(stream, index);
      if (entry.pos <= size - entry.size) break;
      ++count;
    }
  }
  return count;
}

/// Goes by the container's structure. A duration proves nothing, since whole files have wrong ones.
bool Demuxer::is_cut_short() const {
  if (logged_early_end_ || last_was_bad_) return true;
  if (container_.is("mov")) return packets_beyond_end() > 0;
  const InputFile* file = container_.file();
  if (file == nullptr) return false;
  if (container_.is("avi")) {
    const std::uint32_t declared = AV_RL32(&file->head()[4]);
    return declared != UINT32_MAX && declared > file->size();
  }
  std::int64_t packet_bytes = 0;
  if (container_.is("mpegts") && last_position_ >= 0 &&
      av_opt_get_int(&container_.context(), "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &packet_bytes) >= 0 &&
      packet_bytes > 0) {
    // Positions count from 188 bytes before a packet's payload ends, and error correction comes after it.
    const std::int64_t rest = (file->size() - last_position_) % packet_bytes;
    return rest != 0 && rest != packet_bytes - 188;
  }
  return false;
}

bool Demuxer::seek(std::int64_t time, const std::stop_token& stop) {
  container_.begin_waiting(stop);
  if (is_y4m_) time = std::clamp<std::int64_t>(time, 0, std::max<std::int64_t>(video_->duration - 1, 0));
  const std::int64_t errors = logged_errors_;
  const int result = av_seek_frame(&container_.context(), video_->index, time, AVSEEK_FLAG_BACKWARD);
  logged_errors_ = errors;
  if (result < 0) return false;
  ahead_.clear();
  next_y4m_frame_ = time;
  ended_ = ended_early_ = last_was_bad_ = false;
  return true;
}

Damage Demuxer::damage() const {
  return {.bad_packets = std::max<std::int64_t>(bad_packets_, logged_errors_), .ended_early = ended_early_};
}

}  // namespace reelay

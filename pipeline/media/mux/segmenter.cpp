#include "pipeline/media/mux/segmenter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/libav/libav_versions.hpp"
#include "pipeline/media/mux/output_file.hpp"

namespace reelay {
namespace {

constexpr std::size_t live_segments = 6;

/// "avc1.64001f,mp4a.40.2", for H.264 with AAC or without sound. Empty for anything else.
std::string codecs_text(const AVFormatContext& container, const AVPacket& key_frame) {
  if (container.streams[0]->codecpar->codec_id != AV_CODEC_ID_H264) return "";
  const bool has_sound = container.nb_streams > 1;
  if (has_sound && container.streams[1]->codecpar->codec_id != AV_CODEC_ID_AAC) return "";
  constexpr int sequence_parameters = 7;
  for (std::span rest(key_frame.data, key_frame.size); rest.size() > 6; rest = rest.subspan(1)) {
    if (rest[0] == 0 && rest[1] == 0 && rest[2] == 1 && (rest[3] & 0x1F) == sequence_parameters)
      return fmt::format("avc1.{:02x}{:02x}{:02x}{}", rest[4], rest[5], rest[6],
                         has_sound ? ",mp4a.40.2" : "");
  }
  return "";
}

}  // namespace

Segmenter::Segmenter(const OutputName& playlist, bool overwrite, bool is_live,
                     std::shared_ptr<MasterPlaylist> master)
    : name_(playlist),
      folder_(std::filesystem::path(playlist.text()).parent_path()),
      overwrite_(overwrite),
      master_(std::move(master)),
      playlist_{.is_live = is_live},
      variant_{.name = std::filesystem::path(playlist.text()).filename()},
      io_(new_io(this, nullptr, nullptr)) {
  for (const OutputName& name : {playlist, OutputName(folder_ / segment_name(0))})
    const OutputFile tried(name, overwrite);
  if (!is_live && drafts_.emplace(folder_ / ("." + variant_.name + ".reelay-part-")).path().empty())
    throw Error(Fault::runtime,
                fmt::format("cannot write {}: no folder can be made beside it", name_.label()));
  io_->write_packet = [](void* self, WrittenBytes bytes, int count) {
    try {
      std::vector<std::uint8_t>& segment = static_cast<Segmenter*>(self)->segment_;
      segment.insert(segment.end(), bytes, bytes + count);
      return count;
    } catch (const std::bad_alloc&) {
      return AVERROR(ENOMEM);
    }
  };
}

std::string Segmenter::segment_name(std::int64_t number) const {
  return fmt::format("{}-{:05}.ts", std::filesystem::path(name_.text()).stem().string(), number);
}

void Segmenter::begin(const AVFormatContext& model) {
  for (const AVStream* stream : std::span(model.streams, model.nb_streams))
    ticks_.push_back(stream->time_base);
  const AVStream& video = *model.streams[0];
  variant_.size = {video.codecpar->width, video.codecpar->height};
  variant_.frame_rate = av_q2d(video.avg_frame_rate);
  output_ = container_like(model, nullptr);
  output_->pb = io_.get();
  // Decoding times begin below 0, and all sizes of a ladder have to be moved alike.
  output_->output_ts_offset = std::int64_t{10} * AV_TIME_BASE;
  listen_to_libav();
  check(avformat_write_header(output_.get(), nullptr));
}

void Segmenter::write(AvPacket packet) {
  const AVRational tick = ticks_[packet->stream_index];
  const double seconds = to_seconds(packet->pts, tick);
  if (is_key_frame(*packet) && !segment_start_) {
    segment_start_ = seconds;
    variant_.codecs = codecs_text(*output_, *packet);
  } else if (is_key_frame(*packet) && key_frame_slot(seconds) > key_frame_slot(*segment_start_)) {
    close_segment(seconds);
    if (playlist_.is_live) slide_window();
    av_opt_set(output_->priv_data, "mpegts_flags", "+resend_headers", 0);
  }
  if (is_video(*packet)) video_end_ = std::max(video_end_, seconds + to_seconds(packet->duration, tick));
  av_packet_rescale_ts(packet.get(), tick, output_->streams[packet->stream_index]->time_base);
  listen_to_libav();
  check(av_write_frame(output_.get(), packet.get()));
}

void Segmenter::close_segment(double end) {
  listen_to_libav();
  check(av_write_frame(output_.get(), nullptr));  // The sound that it has gathered.
  avio_flush(io_.get());
  check(io_->error);
  const std::string name = segment_name(playlist_.first_number + std::ssize(playlist_.segments));
  write_whole(OutputName((drafts_ ? drafts_->path() : folder_) / name), overwrite_,
              std::as_bytes(std::span(segment_)));
  const double seconds = end - std::exchange(segment_start_, end).value();
  playlist_.segments.push_back({name, seconds});
  playlist_.longest_segment = std::max(playlist_.longest_segment, seconds);
  // A short last segment is mostly its key frame, and says little of the rate.
  const double span = std::max(seconds, std::min(playlist_.longest_segment, key_frame_interval));
  variant_.peak_bitrate = std::max<std::int64_t>(
      variant_.peak_bitrate, std::llround(8 * static_cast<double>(segment_.size()) / span));
  segment_.clear();
}

void Segmenter::slide_window() {
  if (playlist_.segments.size() > live_segments) {
    playlist_.segments.pop_front();
    ++playlist_.first_number;
  }
  publish();
  // A player may still hold a list that is as old as the window is long.
  const std::int64_t forgotten = playlist_.first_number - std::int64_t{live_segments} - 2;
  std::error_code ignored;
  if (forgotten >= 0) std::filesystem::remove(folder_ / segment_name(forgotten), ignored);
}

void Segmenter::finish() {
  close_segment(video_end_);
  playlist_.has_ended = true;
  if (drafts_) move_segments_into_place();
  publish();
}

void Segmenter::move_segments_into_place() {
  for (const ListedSegment& segment : playlist_.segments)
    const OutputFile tried(OutputName(folder_ / segment.name), overwrite_);
  try {
    for (const ListedSegment& segment : playlist_.segments)
      give_name(drafts_->path() / segment.name, folder_ / segment.name,
                overwrite_ ? IfTaken::replace : IfTaken::refuse);
  } catch (const std::system_error& error) {
    throw Error(Fault::runtime,
                fmt::format("cannot write the segments of {}: {}", name_.label(), error.code().message()));
  }
}

void Segmenter::publish() {
  const std::string text = to_string(playlist_);
  write_whole(name_, std::exchange(is_published_, true) || overwrite_, std::as_bytes(std::span(text)));
  if (master_ && std::exchange(told_bitrate_, variant_.peak_bitrate) != variant_.peak_bitrate)
    master_->tell(variant_);
}

void Segmenter::check(int result) const {
  if (interrupted_) throw Error(Fault::runtime, "cancelled");
  if (result < 0)
    throw Error(Fault::runtime, fmt::format("cannot write {}: {}", name_.label(), cause_of(result)));
}

}  // namespace reelay

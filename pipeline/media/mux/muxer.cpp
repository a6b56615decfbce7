#include "pipeline/media/mux/muxer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/libav/libav_versions.hpp"

namespace reelay {
namespace {

/// How much of a recording the container may gather, and a crash may lose.
constexpr double most_unwritten_seconds = 0.3;

}  // namespace

struct Muxer::Callbacks {
  /// No exception may pass through FFmpeg.
  template <class Action>
  static std::int64_t guarded(void* opaque, Action action) {
    Muxer& self = *static_cast<Muxer*>(opaque);
    try {
      if (!self.failure_) return action(self);
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    return AVERROR(EIO);
  }

  static int write(void* opaque, WrittenBytes bytes, int count) {
    return static_cast<int>(guarded(opaque, [&](Muxer& self) {
      self.file_->write(std::as_bytes(std::span(bytes, count)));
      return count;
    }));
  }

  static std::int64_t seek(void* opaque, std::int64_t position, int whence) {
    return guarded(opaque, [&](Muxer& self) -> std::int64_t {
      if (whence == AVSEEK_SIZE) return self.file_->size();
      if (whence != SEEK_SET) return AVERROR(EINVAL);
      self.file_->seek(position);
      return position;
    });
  }

  static int read_back(void* opaque, std::uint8_t* bytes, int count) {
    return static_cast<int>(guarded(opaque, [&](Muxer& self) {
      const auto got = static_cast<int>(
          self.file_->read_at(self.read_position_, std::as_writable_bytes(std::span(bytes, count))));
      self.read_position_ += got;
      return got > 0 ? got : AVERROR_EOF;
    }));
  }

  static std::int64_t seek_read_back(void* opaque, std::int64_t position, int whence) {
    return whence == SEEK_SET ? static_cast<Muxer*>(opaque)->read_position_ = position : AVERROR(EINVAL);
  }

  /// To move an MP4's index to the front, FFmpeg opens its output a second time.
  static int open(AVFormatContext* context, AVIOContext** io, const char* /*url*/, int flags,
                  AVDictionary** /*options*/) {
    if (flags != AVIO_FLAG_READ) return AVERROR(EPERM);
    return static_cast<int>(guarded(context->opaque, [&](Muxer& self) {
      self.read_position_ = 0;
      self.read_back_ = new_io(&self, read_back, seek_read_back);
      *io = self.read_back_.get();
      return 0;
    }));
  }
};

Muxer::Muxer(const ContainerKind& kind) : kind_(kind), context_(nullptr, avformat_free_context) {
  AVFormatContext* context = nullptr;
  // The muxer for MPEG-TS reads Blu-ray's variant from the name.
  succeed(avformat_alloc_output_context2(&context, &kind.muxer(), nullptr, ("output." + kind.name()).c_str()),
          "set up the output");
  context_.reset(context);
}

Muxer::Muxer(const ContainerKind& kind, Carrier& carrier) : Muxer(kind) { carrier_ = &carrier; }

Muxer::Muxer(const ContainerKind& kind, OutputFile& file) : Muxer(kind) {
  file_ = &file;
  io_ = new_io(this, nullptr, file.seekable() ? Callbacks::seek : nullptr);
  AVFormatContext* context = context_.get();
  io_->write_packet = Callbacks::write;
  context->pb = io_.get();
  context->opaque = this;
  context->io_open = Callbacks::open;
  context->io_close2 = [](AVFormatContext* /*context*/, AVIOContext* /*io*/) { return 0; };
  // Packets arrive nearly in order, and waiting longer for a silent subtitle track would only take memory.
  context->max_interleave_delta = AV_TIME_BASE / (file.grows() ? 4 : 2);
}

AVStream& Muxer::add_stream() {
  times_.emplace_back();
  return *allocated(avformat_new_stream(context_.get(), nullptr));
}

void Muxer::begin() {
  if (carrier_ != nullptr) return carrier_->begin(*context_);
  AVDictionary* options = nullptr;
  if (kind_.is_quicktime()) {
    const std::string fragments = "+empty_moov+delay_moov+default_base_moof";
    const std::string layout = file_->grows()      ? "+frag_custom" + fragments
                               : file_->seekable() ? "+faststart"
                                                   : "+frag_keyframe" + fragments;
    add_tags(&options, {{"movflags", "+write_colr" + layout + (free_tags_ ? "+use_metadata_tags" : "")}});
  }
  listen_to_libav();
  const int result = avformat_write_header(context_.get(), &options);
  av_dict_free(&options);
  check(result, result == AVERROR(ENOMEM) ? Fault::runtime : Fault::usage);
  // Fragments turn it off, but a delayed header can still learn what it finds, as in a broadcast's AAC.
  context_->flags |= AVFMT_FLAG_AUTO_BSF;
}

void Muxer::write(const AVStream& stream, AvPacket packet, AVRational time_base) {
  packet->stream_index = stream.index;
  packet->pos = -1;
  av_packet_rescale_ts(packet.get(), time_base, stream.time_base);
  // The container's tick may be coarser than the packet's.
  auto& [first, last, last_duration] = times_[stream.index];
  if (packet->dts != AV_NOPTS_VALUE) {
    const bool may_repeat =
        (kind_.muxer().flags & AVFMT_TS_NONSTRICT) != 0 && stream.codecpar->codec_type != AVMEDIA_TYPE_VIDEO;
    if (last != AV_NOPTS_VALUE) packet->dts = std::max(packet->dts, last + (may_repeat ? 0 : 1));
    packet->pts = std::max(packet->pts, packet->dts);
    last = packet->dts;
    last_duration = packet->duration;
    if (first == AV_NOPTS_VALUE) first = last;
  }
  if (carrier_ != nullptr) return carrier_->write(std::move(packet));
  video_packets_ += stream.index == 0 ? 1 : 0;
  bytes_since_video_ = stream.index == 0 ? 0 : bytes_since_video_ + packet->size;
  if (stream.codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE && is_fragmented_file())
    subtitles_.emplace_back(allocated(av_packet_clone(packet.get())));
  if (stream.index == 0 && is_fragmented_file()) {
    // A fragment begins where the last one ends, so a frame has to last exactly until the next.
    std::swap(packet, held_frame_);
    if (!packet) return;
    packet->duration = held_frame_->dts - packet->dts;
  }
  interleave(packet.get());
  // FFmpeg waits for VP8 and VP9 however long it takes, and keeps all the sound meanwhile.
  constexpr std::int64_t most_waiting_bytes = 8 << 20;
  if (bytes_since_video_ > most_waiting_bytes) {
    bytes_since_video_ = 0;
    interleave(nullptr);
  }
  if (file_->grows() && stream.index == 0 && stream.nb_frames > 0)
    keep_playable(to_seconds(last - first, stream.time_base));
}

void Muxer::keep_playable(double seconds) {
  if (flushed_at_ && seconds - *flushed_at_ < most_unwritten_seconds) return;
  if (!flushed_at_ && kind_.is_quicktime()) {
    if (awaits_sound(seconds)) return;
    flush();  // Only the header.
  }
  flush();
  flushed_at_ = seconds;
  if (avio_tell(io_.get()) > 0) file_->mark_playable();
}

/// The header says where each track begins, which is worth a short wait. And it learns of some sound, such as
/// AC-3, only from its first packet.
bool Muxer::awaits_sound(double seconds) const {
  constexpr double longest_wait = 1;
  return std::ranges::any_of(std::span(context_->streams, context_->nb_streams), [&](const AVStream* stream) {
    const AVCodecParameters& track = *stream->codecpar;
    const bool is_described = track.extradata_size > 0 || is_pcm(track.codec_id);
    return track.codec_type == AVMEDIA_TYPE_AUDIO && stream->nb_frames == 0 &&
           (seconds < longest_wait || !is_described);
  });
}

void Muxer::flush() {
  listen_to_libav();
  const int result = av_write_frame(context_.get(), nullptr);
  avio_flush(io_.get());
  check(result, Fault::runtime);
}

/// Some muxers parse the sound. One that refuses a packet goes on without it, but does not say whose it was.
void Muxer::interleave(AVPacket* packet) {
  while (true) {
    listen_to_libav();
    const int result = av_interleaved_write_frame(context_.get(), packet);
    const bool is_refusal = result == AVERROR_INVALIDDATA || result == AVERROR_PATCHWELCOME;
    if (!is_refusal || failure_ || context_->nb_streams == 1) return check(result, Fault::runtime);
    if (refused_packets_++ == 0) refusal_ = cause_of(result);
    if (packet != nullptr) return;
  }
}

void Muxer::finish() {
  if (carrier_ != nullptr) return carrier_->finish();
  if (held_frame_) interleave(std::exchange(held_frame_, nullptr).get());
  interleave(nullptr);
  if (refused_packets_ > 0 && context_->streams[0]->nb_frames < video_packets_)
    throw Error(Fault::runtime, fmt::format("cannot write this as {}: {}", kind_.name(), refusal_));
  // Older versions would repeat the delay before it. The stream's tick is the format's hundredth of a second.
  if (kind_.is_gif())
    av_opt_set_int(context_->priv_data, "final_delay",
                   std::min<std::int64_t>(times_[0].last_duration, UINT16_MAX), 0);
  listen_to_libav();
  const int result = av_write_trailer(context_.get());
  avio_flush(io_.get());
  check(result, Fault::runtime);
  file_->mark_playable();
}

void Muxer::check(int result, Fault fault) const {
  if (failure_) std::rethrow_exception(failure_);
  if (result < 0)
    throw Error(fault, fmt::format("cannot write this as {}: {}", kind_.name(), cause_of(result)));
}

}  // namespace reelay

#include "pipeline/media/read/video_decoder.hpp"

extern "C" {
#include <libavutil/cpu.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "pipeline/media/libav/libav_versions.hpp"
#include "pipeline/media/libav/pixel_formats.hpp"
#include "pipeline/media/libav/pooled_buffers.hpp"
#include "pipeline/media/read/nvdec.hpp"

namespace reelay {
namespace {

/// Log lines that mean wrong pixels. Many other errors in the log are harmless, and ordinary files have them.
bool tells_of_damage(std::string_view pattern) {
  constexpr auto signs = std::to_array<std::string_view>(
      {"concealing", "error while decoding", "Error parsing NAL unit", "cu_qp_delta", "CABAC_MAX_BIN",
       "error dc", "error count", "overread %d", "error y=", "damaged", "CRC mismatch",
       "invalid plane data size"});
  return std::ranges::any_of(signs, [&](auto sign) { return pattern.find(sign) != std::string_view::npos; });
}

int decoder_threads(int asked) {
  constexpr int most_useful = 16;
  return std::min(asked > 0 ? asked : av_cpu_count(), most_useful);
}

bool marks_side_alpha(const AVStream& stream) { return tag_value(stream.metadata, "alpha_mode") == "1"; }

/// Decoders that wrap another library forget which packets an edit list hides, so those get their times moved
/// back by this.
constexpr std::int64_t hiding_shift = std::int64_t{1} << 62;

bool is_hidden(const AVFrame& picture) {
  return picture.pts != AV_NOPTS_VALUE && picture.pts < -hiding_shift / 2;
}

}  // namespace

void check_picture_size(const std::string& input, int width, int height) {
  if (width <= max_side && height <= max_side) return;
  throw Error(Fault::input,
              fmt::format("{} is {}x{}: the limit is {} pixels a side", input, width, height, max_side));
}

struct VideoDecoder::Callbacks {
  static VideoDecoder& owner(const AVCodecContext* codec) {
    return static_cast<Tap*>(static_cast<LogTap*>(codec->opaque))->owner;
  }

  static int get_buffer(AVCodecContext* codec, AVFrame* picture, int flags) {
    VideoDecoder& self = owner(codec);
    try {
      check_picture_size(self.input_, codec->width, codec->height);
      const bool pinned = self.backend_ && self.backend_->host_pool().memory() == Memory::pinned;
      if (!pinned || (codec->codec->capabilities & AV_CODEC_CAP_DR1) == 0 ||
          picture->format == AV_PIX_FMT_CUDA ||
          !match_pixels(static_cast<AVPixelFormat>(picture->format)).exact) {
        return avcodec_default_get_buffer2(codec, picture, flags);
      }
      allocate_pooled_picture(self.backend_->host_pool(), *codec, *picture);
      return 0;
    } catch (...) {
      const std::scoped_lock lock(self.failure_mutex_);
      self.callback_failure_ = std::current_exception();
      return AVERROR(ENOMEM);
    }
  }

  /// Called again without CUDA on offer if NVDEC cannot take the stream.
  static AVPixelFormat get_nvdec_format(AVCodecContext* codec, const AVPixelFormat* offered) {
    for (const AVPixelFormat* format = offered; *format != AV_PIX_FMT_NONE; ++format) {
      if (*format == AV_PIX_FMT_CUDA && nvdec_keeps(codec->sw_pix_fmt, {codec->width, codec->height}))
        return *format;
    }
    owner(codec).nvdec_refused_ = true;
    return AV_PIX_FMT_NONE;
  }
};

VideoDecoder::Tap::Tap(VideoDecoder& decoder)
    : LogTap([&decoder](const LogLine& line) {
        if (tells_of_damage(line.pattern)) decoder.damage_logged_ = true;
        // HEVC puts grey in place of a lost picture. A stream that is joined midway lacks some at first.
        if (line.pattern.starts_with("Could not find ref") && decoder.has_given_intra_)
          decoder.damage_logged_ = true;
        if (line.pattern.starts_with("Picture size")) decoder.size_refused_ = true;
      }),
      owner(decoder) {}

VideoDecoder::VideoDecoder(std::string input, const AVStream& stream, DecoderChoice choice, int threads,
                           std::shared_ptr<Backend> backend, Notify notify, bool low_delay)
    : input_(std::move(input)),
      parameters_(copy_of(*stream.codecpar)),
      time_base_(stream.time_base),
      has_side_alpha_(marks_side_alpha(stream)),
      threads_(decoder_threads(threads)),
      backend_(std::move(backend)),
      notify_(std::move(notify)),
      low_delay_(low_delay) {
  const bool has_gpu = backend_ && backend_->cuda_device();
  if (choice == DecoderChoice::nvdec || (choice != DecoderChoice::software && has_gpu &&
                                         nvdec_pays(stream, choice == DecoderChoice::spare_cpu))) {
    const std::string why_not = try_nvdec();
    if (!why_not.empty()) {
      fall_back(why_not);
    } else if (choice == DecoderChoice::automatic) {
      notify_(nvdec_notice);
    }
  } else {
    open_software();
  }
}

std::string VideoDecoder::try_nvdec() {
  if (!backend_ || !backend_->cuda_device()) return "it needs the CUDA back end";
  if (has_side_alpha_) return "it does not decode alpha";
  const AVCodec* codec = find_nvdec_decoder(parameters_->codec_id);
  if (codec == nullptr) return fmt::format("it does not decode {}", avcodec_get_name(parameters_->codec_id));
  std::string why_not;
  device_ = open_cuda_device(*backend_, why_not);
  if (!device_) return why_not;
  open(*codec, 1);  // Each further thread would take another surface.
  on_trial_ = true;
  return {};
}

void VideoDecoder::open_software() {
  const AVCodecID id = parameters_->codec_id;
  const AVCodec* codec = nullptr;
  // Only libvpx finds the alpha plane that rides beside VP8 or VP9.
  if (has_side_alpha_ && (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9)) {
    codec = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    if (codec == nullptr) notify_("this FFmpeg has no libvpx, so the video's alpha is dropped");
  }
  if (codec == nullptr) codec = avcodec_find_decoder(id);
  if (codec == nullptr) {
    throw Error(Fault::input, fmt::format("{}: there is no decoder for its video codec ({})", input_,
                                          avcodec_get_name(id)));
  }
  open(*codec, threads_);
}

void VideoDecoder::open(const AVCodec& codec, int threads) {
  codec_ = new_decoder(codec, *parameters_, time_base_);
  codec_->opaque = static_cast<LogTap*>(&tap_);
  codec_->thread_count = threads;
  if (low_delay_) codec_->thread_type = FF_THREAD_SLICE;
  codec_->flags |= AV_CODEC_FLAG_UNALIGNED;
  codec_->get_buffer2 = Callbacks::get_buffer;
  allow_threaded_callbacks(*codec_);
  carry_tags(*codec_);
  if (device_) {
    codec_->hw_device_ctx = allocated(av_buffer_ref(device_.get()));
    codec_->get_format = Callbacks::get_nvdec_format;
    codec_->extra_hw_frames = extra_surfaces;
  }
  listen_to_libav();
  const int result = avcodec_open2(codec_.get(), &codec, nullptr);
  if (result >= 0) return;
  throw Error(result == AVERROR(ENOMEM) || result == AVERROR(EAGAIN) ? Fault::runtime : Fault::input,
              fmt::format("{}: cannot decode its {} video: {}", input_, codec.name, cause_of(result)));
}

void VideoDecoder::fall_back(const std::string& cause) {
  notify_(fmt::format("decoding in software instead of NVDEC: {}", cause));
  codec_.reset();
  device_.reset();
  open_software();
  waiting_.insert(waiting_.begin(), std::move_iterator(trial_.begin()), std::move_iterator(trial_.end()));
  trial_.clear();
  on_trial_ = nvdec_refused_ = draining_ = false;
}

void VideoDecoder::send(AvPacket packet) { waiting_.push_back(std::move(packet)); }

AvFrame VideoDecoder::receive() {
  const Clock::time_point began = Clock::now();
  AvFrame picture = decode();
  busy_ += Clock::now() - began;
  return picture;
}

AvFrame VideoDecoder::decode() {
  AvFrame picture = new_av_frame();
  while (!ended_) {
    const int result = avcodec_receive_frame(codec_.get(), picture.get());
    if (result >= 0) {
      note_picture(*picture);
      if (!is_hidden(*picture)) return picture;
      continue;
    }
    if (nvdec_refused_) {
      fall_back("this GPU does not decode this codec, size or pixel format");
    } else if (result != AVERROR(EAGAIN) && result != AVERROR_EOF) {
      note_failure(result);
    } else if (result == AVERROR_EOF || draining_) {
      ended_ = true;
    } else if (waiting_.empty()) {
      break;
    } else {
      feed();
    }
  }
  return nullptr;
}

void VideoDecoder::feed() {
  AvPacket packet = std::move(waiting_.front());
  waiting_.pop_front();
  // An empty packet would end the stream. Containers use them to repeat a picture.
  if (packet && packet->size == 0) return;
  if (packet && (packet->flags & AV_PKT_FLAG_DISCARD) != 0 && packet->pts != AV_NOPTS_VALUE &&
      codec_->codec->wrapper_name != nullptr) {
    packet->flags &= ~AV_PKT_FLAG_DISCARD;
    packet->pts -= hiding_shift;
  }
  if (packet && (packet->flags & AV_PKT_FLAG_KEY) != 0) add_threads_if_slow(*packet);
  if (packet) announce_tag(*codec_, *packet);
  // Only H.264 says of a picture that no other at all refers to it.
  const bool may_be_left_out =
      packet && (packet->flags & AV_PKT_FLAG_DISCARD) != 0 && codec_->codec_id == AV_CODEC_ID_H264;
  codec_->skip_frame = may_be_left_out ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
  draining_ = !packet;
  failures_in_a_row_ = 0;
  const int result = avcodec_send_packet(codec_.get(), packet.get());
  if (on_trial_ || nvdec_refused_) trial_.push_back(std::move(packet));
  if (result < 0 && !nvdec_refused_) note_failure(result);
}

void VideoDecoder::add_threads_if_slow(const AVPacket& key_frame) {
  const bool could_help =
      threads_ > 1 && !device_ && (codec_->codec->capabilities & AV_CODEC_CAP_FRAME_THREADS) != 0;
  if (!low_delay_ || !could_help || key_frame.dts == AV_NOPTS_VALUE) return;
  const double seconds = to_seconds(key_frame.dts - timed_since_.value_or(key_frame.dts), time_base_);
  if (timed_since_ && seconds < 1) return;
  constexpr double highest_load = 0.8;
  const bool is_slow = timed_since_ && to_seconds(busy_) > highest_load * seconds;
  timed_since_ = key_frame.dts;
  busy_ = {};
  if (!is_slow) return;
  notify_(
      fmt::format("one thread is too slow to decode {}, so {} take turns, which adds as many frames of delay",
                  input_, threads_));
  low_delay_ = false;
  open_software();
}

void VideoDecoder::note_failure(int code) {
  {
    const std::scoped_lock lock(failure_mutex_);
    if (callback_failure_) std::rethrow_exception(std::exchange(callback_failure_, nullptr));
  }
  if (code == AVERROR(ENOMEM))
    throw Error(Fault::runtime, fmt::format("out of memory while decoding {}", input_));
  ++bad_packets_;
  // Each thread may hold one bad packet. Beyond that the decoder is stuck on the same one.
  constexpr int most_failures = 64;
  if (++failures_in_a_row_ < most_failures) return;
  if (draining_) ended_ = true;
  avcodec_flush_buffers(codec_.get());
}

void VideoDecoder::note_picture(const AVFrame& picture) {
  check_picture_size(input_, picture.width, picture.height);
  if (!nvdec_refused_) {
    on_trial_ = false;
    trial_.clear();
  }
  failures_in_a_row_ = 0;
  if (picture.decode_error_flags != 0 || (picture.flags & AV_FRAME_FLAG_CORRUPT) != 0) ++flagged_pictures_;
  if (damage_logged_.exchange(false)) ++logged_pictures_;
  if (picture.pict_type == AV_PICTURE_TYPE_I) has_given_intra_ = true;
}

void VideoDecoder::flush() {
  avcodec_flush_buffers(codec_.get());
  waiting_.clear();
  trial_.clear();
  draining_ = ended_ = false;
  has_given_intra_ = false;
}

Damage VideoDecoder::damage() const {
  // Flags and log mostly tell of the same pictures, but each misses some.
  return {.bad_packets = bad_packets_, .damaged_frames = std::max(flagged_pictures_, logged_pictures_)};
}

void VideoDecoder::forget_damage() { bad_packets_ = flagged_pictures_ = logged_pictures_ = 0; }

}  // namespace reelay

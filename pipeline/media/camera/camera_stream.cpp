#include "pipeline/media/camera/camera_stream.hpp"

#include <fmt/core.h>

#include "pipeline/media/camera/screen_input.hpp"
#include "pipeline/media/camera/v4l2_node.hpp"
#include "pipeline/media/camera/video_device.hpp"

namespace reelay {
namespace {

/// Most drivers stamp frames with the steady clock. For the others, the time of arrival will do.
Clock::time_point time_taken(const AVPacket& packet) {
  const Clock::time_point now = Clock::now();
  const std::int64_t now_us =
      std::chrono::duration_cast<std::chrono::microseconds>(now.time_since_epoch()).count();
  const bool plausible = packet.pts <= now_us && packet.pts > now_us - 2'000'000;
  return plausible ? now - std::chrono::microseconds(now_us - packet.pts) : now;
}

std::int64_t damage_count(const Damage& damage) { return damage.bad_packets + damage.damaged_frames; }

}  // namespace

CameraStream::CameraStream(const InputName& input, const ReaderOptions& options,
                           const std::shared_ptr<Backend>& backend, const Notify& notify)
    : path_(input.is(InputName::Kind::screen) ? "the screen" : input.path()), backend_(backend) {
  ColorOverride color = options.color;
  if (input.is(InputName::Kind::screen)) {
    static constexpr CameraFormat screen_format{.name = "RGB", .ffmpeg_name = "rawvideo"};
    input_ = open_screen(input);
    const AVCodecParameters& picture = *input_->streams[0]->codecpar;
    name_ = "Screen";
    mode_ = {&screen_format,
             {picture.width, picture.height},
             to_ratio(av_d2q(options.camera.mode.rate.value_or(30), 100'000))};
    next_grab_ = Clock::now();
  } else {
    color = open_camera(options.camera.mode, color);
  }
  const AVStream& stream = *input_->streams[0];
  // Each further thread would hold a frame back.
  decoder_.emplace(path_, stream, DecoderChoice::software, /*threads=*/1, backend, notify);
  importer_.emplace(stream, *stream.codecpar, color, backend);
}

ColorOverride CameraStream::open_camera(const CameraRequest& request, ColorOverride color) {
  VideoDevice device = inspect_video_device(path_);
  if (device.modes.empty())
    throw Error(Fault::input, fmt::format("{} ({}) gives no video that Reelay can read", path_, device.name));
  name_ = std::move(device.name);
  modes_ = std::move(device.modes);
  mode_ = choose_camera_mode(modes_, request);
  const Tags settings{{"input_format", mode_.format->ffmpeg_name},
                      {"video_size", to_string(mode_.size)},
                      {"framerate", fmt::format("{}/{}", mode_.rate.num, mode_.rate.den)}};
  // A blocking read would ignore every request to stop.
  const int result = open_live_input(input_, "v4l2", path_, settings, AVFMT_FLAG_NONBLOCK);
  if (result == AVERROR_DEMUXER_NOT_FOUND) throw Error(Fault::input, "this FFmpeg was built without V4L2");
  if (result < 0) throw Error(Fault::input, device_trouble(path_, AVUNERROR(result)));
  const AVStream& stream = *input_->streams[0];
  mode_.size = {stream.codecpar->width, stream.codecpar->height};
  if (is_positive(stream.avg_frame_rate))
    mode_.rate = reduced(stream.avg_frame_rate.num, stream.avg_frame_rate.den);

  // A compressed picture knows its own range, whatever the driver says of it.
  const ColorTags stated = camera_colors(path_);
  if (!color.matrix && stream.codecpar->codec_id != AV_CODEC_ID_H264) color.matrix = stated.matrix;
  if (!color.range && stream.codecpar->codec_id == AV_CODEC_ID_RAWVIDEO) color.range = stated.range;
  stream.codecpar->color_space = AVCOL_SPC_SMPTE170M;
  return color;
}

AvPacket CameraStream::grab_screen() {
  const Clock::duration late = Clock::now() - *next_grab_;
  if (late < Clock::duration::zero()) return nullptr;
  const Clock::duration period = from_seconds(1 / mode_.rate.value());
  const std::int64_t missed = late / period;
  // Until the third grab, the wait is for the job to begin.
  if (++grabs_ > 2) stale_frames_ += missed;
  *next_grab_ += (missed + 1) * period;
  AvPacket packet = new_packet();
  if (av_read_frame(input_.get(), packet.get()) < 0)
    throw Error(Fault::input, "the screen has gone, or changed its size");
  return packet;
}

AvPacket CameraStream::next_packet() {
  AvPacket packet = new_packet();
  const int result = av_read_frame(input_.get(), packet.get());
  if (result >= 0) return packet;
  if (result != AVERROR(EAGAIN)) throw Error(Fault::input, device_trouble(path_, AVUNERROR(result)));
  return nullptr;
}

AvPacket CameraStream::newest_packet() {
  const bool frames_stand_alone = input_->streams[0]->codecpar->codec_id != AV_CODEC_ID_H264;
  AvPacket packet;
  while (AvPacket newer = packet && !frames_stand_alone ? nullptr : next_packet()) {
    if (newer->size == 0) {  // How libavdevice passes on a buffer that the driver calls corrupt.
      bad_frames_ += settled_ ? 1 : 0;
      continue;
    }
    if (packet && settled_) ++stale_frames_;
    packet = std::move(newer);
  }
  return packet;
}

std::optional<CameraStream::Capture> CameraStream::poll() {
  AvPacket packet = next_grab_ ? grab_screen() : newest_packet();
  const Clock::time_point taken = packet ? time_taken(*packet) : Clock::now();
  std::optional<Frame> frame = packet ? decode(std::move(packet)) : std::nullopt;
  if (!frame) {
    constexpr std::chrono::seconds longest_silence(10);
    if (!next_grab_ && taken - last_frame_ > longest_silence)
      throw Error(Fault::input, path_ + " sends no usable frames");
    return std::nullopt;
  }
  last_frame_ = taken;
  settled_ = true;  // Many cameras begin with a broken frame or two, which is nobody's loss.
  return Capture{std::move(*frame), taken};
}

std::optional<Frame> CameraStream::decode(AvPacket packet) {
  const std::int64_t earlier_damage = damage_count(decoder_->damage());
  decoder_->send(std::move(packet));
  AvFrame picture;
  while (AvFrame next = decoder_->receive()) picture = std::move(next);
  if (damage_count(decoder_->damage()) > earlier_damage) {
    bad_frames_ += settled_ ? 1 : 0;
    return std::nullopt;
  }
  if (!picture) return std::nullopt;
  Frame frame = importer_->import(std::move(picture));
  if (input_->streams[0]->codecpar->codec_id != AV_CODEC_ID_RAWVIDEO) return frame;
  // A raw picture lies in the driver's own buffer, which must go back at once.
  return (backend_ ? backend_->host_pool() : own_pool_).take_copy(frame);
}

}  // namespace reelay

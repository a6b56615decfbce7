#include "pipeline/media/camera/virtual_camera.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>

#include "pipeline/media/camera/video_device.hpp"

namespace reelay {
namespace {

V4l2Node open_loopback(const std::string& device) {
  const std::string advice = fmt::format("create a virtual camera with '{}'", loopback_command);
  if (::access(device.c_str(), F_OK) != 0)
    throw Error(Fault::usage, fmt::format("there is no {}; {}", device, advice));
  V4l2Node node(device, Fault::runtime);
  if (node.can(V4L2_CAP_VIDEO_OUTPUT)) return node;
  // With exclusive_caps, a device that has a sender offers nothing but capture.
  if (node.is_loopback()) throw Error(Fault::runtime, device_trouble(device, EBUSY));
  throw Error(Fault::usage, fmt::format("{} ({}) takes no video; {}", device, node.name(), advice));
}

std::optional<PixelFormat> pixels_of(__u32 fourcc) {
  switch (fourcc) {
    case V4L2_PIX_FMT_YUYV: return PixelFormat{.chroma_step = {2, 1}, .packing = Packing::yuyv};
    case V4L2_PIX_FMT_UYVY: return PixelFormat{.chroma_step = {2, 1}, .packing = Packing::uyvy};
    case V4L2_PIX_FMT_NV12: return PixelFormat{.packing = Packing::semi_planar};
    case V4L2_PIX_FMT_YUV420: return PixelFormat{};
    default: return std::nullopt;
  }
}

int even_side(double side) {
  return static_cast<int>(std::clamp<long>(std::lround(side) / 2 * 2, 2, max_side));
}

OutputFacts webcam_output(Size size, const PixelFormat& pixels) {
  return {{.size = size, .pixels = pixels, .color = {.matrix = Matrix::bt601}}, "v4l2", "rawvideo"};
}

}  // namespace

OutputFacts virtual_camera_output(const ChainOutput& offer) {
  const FrameFormat& format = offer.format;
  return webcam_output(
      {even_side(format.size.width * format.pixel_aspect.value()), even_side(format.size.height)},
      *pixels_of(V4L2_PIX_FMT_YUYV));
}

VirtualCamera::VirtualCamera(const std::string& device, VirtualCameraOptions options, Notify notify)
    : device_(device),
      options_(options),
      notify_(std::move(notify)),
      node_(open_loopback(device)),
      repeater_([this](const std::stop_token& stop) { repeat_while_idle(stop); }) {}

SinkTraits VirtualCamera::traits() const {
  return {.overflow = options_.paced ? Overflow::block : Overflow::drop_oldest,
          .queue_frames = 2,
          .essential = options_.essential};
}

std::optional<OutputFacts> VirtualCamera::facts() const {
  const std::scoped_lock lock(mutex_);
  return format_ ? std::optional(webcam_output(format_->size, format_->pixels)) : std::nullopt;
}

FrameFormat VirtualCamera::choose_format(const ChainOutput& offer) {
  const std::scoped_lock lock(mutex_);
  if (!format_) {
    format_ = negotiate(offer);
    if (notify_)
      notify_(fmt::format("sending {} to the virtual camera {} ({})", to_string(format_->size), device_,
                          node_.name()));
  }
  return *format_;
}

FrameFormat VirtualCamera::negotiate(const ChainOutput& offer) {
  v4l2_format request{.type = V4L2_BUF_TYPE_VIDEO_OUTPUT};
  v4l2_pix_format& pix = request.fmt.pix;
  const Size size = virtual_camera_output(offer).format.size;
  pix.width = size.width;
  pix.height = size.height;
  pix.pixelformat = V4L2_PIX_FMT_YUYV;
  pix.field = V4L2_FIELD_NONE;
  pix.bytesperline = 2 * pix.width;
  pix.sizeimage = pix.bytesperline * pix.height;
  pix.colorspace = V4L2_COLORSPACE_SRGB;
  if (!node_.ask(VIDIOC_S_FMT, &request)) fail(device_trouble(device_, errno));
  v4l2_streamparm rate{.type = V4L2_BUF_TYPE_VIDEO_OUTPUT};
  const Ratio sent = offer.rate.applied_to(options_.frame_rate);
  rate.parm.output.timeperframe = {static_cast<__u32>(sent.den), static_cast<__u32>(sent.num)};
  node_.ask(VIDIOC_S_PARM, &rate);  // Only a hint to viewers.

  // A device that already has a viewer answers with the format that it is bound to.
  const std::optional<PixelFormat> pixels = pixels_of(pix.pixelformat);
  if (!pixels)
    fail(device_ + " is bound to a pixel format that Reelay cannot send; close the programs that use it");
  const FrameFormat format =
      webcam_output({static_cast<int>(pix.width), static_cast<int>(pix.height)}, *pixels).format;
  const std::size_t luma_bytes = plane_extent(format, 0).row_bytes;
  std::array<std::size_t, max_planes + 1> starts{};
  for (int plane = 0; plane < plane_count(*pixels); ++plane) {
    const PlaneExtent extent = plane_extent(format, plane);
    const std::size_t pitch = std::max(extent.row_bytes, pix.bytesperline * extent.row_bytes / luma_bytes);
    view_.pitch.at(plane) = static_cast<std::ptrdiff_t>(pitch);
    starts.at(plane + 1) = starts.at(plane) + pitch * extent.rows;
  }
  picture_.resize(starts.at(plane_count(*pixels)));
  for (int plane = 0; plane < plane_count(*pixels); ++plane)
    view_.data.at(plane) = &picture_[starts.at(plane)];

  // v4l2loopback 0.12 takes a next sender only if the last one made this call. 0.15 refuses it, and needs
  // none.
  int stream = V4L2_BUF_TYPE_VIDEO_OUTPUT;
  node_.ask(VIDIOC_STREAMON, &stream);
  return format;
}

void VirtualCamera::write(const Frame& frame) {
  if (options_.paced) pacer_.wait_until_due(frame.time.seconds());
  const std::scoped_lock lock(mutex_);
  copy_pixels(frame.format, frame.view, view_);
  if (!send()) fail(device_trouble(device_, errno));
  if (frames_++ == 0) changed_.notify_all();
}

bool VirtualCamera::send() {
  last_sent_ = Clock::now();
  while (::write(node_.descriptor(), picture_.data(), picture_.size()) < 0)
    if (errno != EINTR) return false;
  return true;
}

void VirtualCamera::repeat_while_idle(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds longest_silence(250);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return frames_ > 0; });
  while (
      !changed_.wait_until(lock, stop, last_sent_ + longest_silence, [&] { return stop.stop_requested(); })) {
    if (Clock::now() >= last_sent_ + longest_silence) send();  // The next `write` reports a failure.
  }
}

void VirtualCamera::fail(const std::string& cause) {
  failed_ = true;
  throw Error(Fault::runtime, cause);
}

}  // namespace reelay

#include "pipeline/media/camera/video_device.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "pipeline/media/camera/v4l2_node.hpp"

namespace reelay {
namespace {

constexpr std::string_view device_prefix = "/dev/video";

std::vector<Size> frame_sizes(const V4l2Node& node, const CameraFormat& format) {
  const auto size = [](__u32 width, __u32 height) {
    return Size{static_cast<int>(width), static_cast<int>(height)};
  };
  std::vector<Size> sizes;
  for (v4l2_frmsizeenum entry{.pixel_format = format.fourcc}; node.ask(VIDIOC_ENUM_FRAMESIZES, &entry);
       ++entry.index) {
    if (entry.type == V4L2_FRMSIZE_TYPE_DISCRETE) {
      sizes.push_back(size(entry.discrete.width, entry.discrete.height));
      continue;
    }
    const Size least = size(entry.stepwise.min_width, entry.stepwise.min_height);
    const Size most = size(entry.stepwise.max_width, entry.stepwise.max_height);
    for (const Size usual : {Size{640, 480}, Size{1280, 720}, Size{1920, 1080}, Size{3840, 2160}, most}) {
      const Size fitted{std::min(std::max(usual.width, least.width), most.width),
                        std::min(std::max(usual.height, least.height), most.height)};
      if (fitted == usual) sizes.push_back(usual);
    }
    break;
  }
  // Capture cards often list no sizes, and give that of their signal.
  if (v4l2_format current{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
      sizes.empty() && node.ask(VIDIOC_G_FMT, &current))
    sizes.push_back(size(current.fmt.pix.width, current.fmt.pix.height));
  std::erase_if(sizes, [](Size found) { return found.width <= 0 || found.height <= 0; });
  return sizes;
}

std::vector<Ratio> frame_rates(const V4l2Node& node, const CameraFormat& format, Size size) {
  const auto rate = [](v4l2_fract interval) {
    return interval.numerator == 0 || interval.denominator == 0
               ? CameraMode{}.rate
               : reduced(interval.denominator, interval.numerator);
  };
  std::vector<Ratio> rates;
  v4l2_frmivalenum entry{.pixel_format = format.fourcc,
                         .width = static_cast<__u32>(size.width),
                         .height = static_cast<__u32>(size.height)};
  for (; node.ask(VIDIOC_ENUM_FRAMEINTERVALS, &entry); ++entry.index) {
    if (entry.type == V4L2_FRMIVAL_TYPE_DISCRETE) {
      rates.push_back(rate(entry.discrete));
      continue;
    }
    const Ratio fastest = rate(entry.stepwise.min);
    rates.push_back(fastest);
    for (const int usual : {60, 50, 30, 25, 15})
      if (usual < fastest.value() && usual >= rate(entry.stepwise.max).value()) rates.push_back({usual, 1});
    break;
  }
  if (rates.empty()) rates.push_back(CameraMode{}.rate);
  return rates;
}

std::vector<CameraMode> camera_modes(const V4l2Node& node) {
  std::vector<CameraMode> modes;
  const std::span<const CameraFormat> known = camera_formats();
  for (v4l2_fmtdesc entry{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE}; node.ask(VIDIOC_ENUM_FMT, &entry);
       ++entry.index) {
    const auto format = std::ranges::find(known, entry.pixelformat, &CameraFormat::fourcc);
    if (format == known.end()) continue;
    for (const Size size : frame_sizes(node, *format))
      for (const Ratio rate : frame_rates(node, *format, size)) modes.push_back({&*format, size, rate});
  }
  std::ranges::sort(modes, {}, [](const CameraMode& mode) {
    return std::tuple(-mode.size.area(), mode.size.height, -mode.rate.value(), mode.format);
  });
  modes.erase(std::unique(modes.begin(), modes.end()), modes.end());
  return modes;
}

Matrix matrix_of(__u32 encoding) {
  switch (encoding) {
    case V4L2_YCBCR_ENC_709:
    case V4L2_YCBCR_ENC_XV709: return Matrix::bt709;
    case V4L2_YCBCR_ENC_BT2020:
    case V4L2_YCBCR_ENC_BT2020_CONST_LUM: return Matrix::bt2020;
    case V4L2_YCBCR_ENC_SMPTE240M: return Matrix::smpte240;
    default: return Matrix::bt601;
  }
}

}  // namespace

VideoDevice inspect_video_device(const std::string& path) {
  const V4l2Node node(path, Fault::input);
  VideoDevice device{.path = path, .name = node.name()};
  if (node.can(V4L2_CAP_VIDEO_CAPTURE)) device.modes = camera_modes(node);
  device.takes_video = node.is_loopback() && node.can(V4L2_CAP_VIDEO_OUTPUT);
  return device;
}

std::vector<VideoDevice> list_video_devices() {
  constexpr int most_nodes = 256;  // The kernel's limit.
  std::vector<VideoDevice> devices;
  for (int number = 0; number < most_nodes; ++number) {
    const std::string path = std::string(device_prefix) + std::to_string(number);
    if (::access(path.c_str(), F_OK) != 0) continue;
    try {
      VideoDevice device = inspect_video_device(path);
      if (device.may_capture() || device.takes_video) devices.push_back(std::move(device));
    } catch (const Error& error) {
      devices.push_back({.path = path, .name = path, .trouble = error.what()});
    }
  }
  return devices;
}

ColorTags camera_colors(const std::string& path) {
  ColorTags color{.matrix = Matrix::bt601};
  v4l2_format current{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
  if (!V4l2Node(path, Fault::input).ask(VIDIOC_G_FMT, &current)) return color;
  v4l2_pix_format format = current.fmt.pix;
  if (format.priv != V4L2_PIX_FMT_PRIV_MAGIC) format.ycbcr_enc = format.quantization = 0;  // Not filled in.
  if (format.ycbcr_enc == V4L2_YCBCR_ENC_DEFAULT)
    format.ycbcr_enc = V4L2_MAP_YCBCR_ENC_DEFAULT(format.colorspace);
  if (format.quantization == V4L2_QUANTIZATION_DEFAULT)
    format.quantization = V4L2_MAP_QUANTIZATION_DEFAULT(false, format.colorspace, format.ycbcr_enc);
  color.matrix = matrix_of(format.ycbcr_enc);
  color.range = format.quantization == V4L2_QUANTIZATION_FULL_RANGE ? Range::full : Range::limited;
  return color;
}

}  // namespace reelay

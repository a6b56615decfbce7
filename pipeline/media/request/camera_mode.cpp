#include "pipeline/media/request/camera_mode.hpp"

#include <fmt/core.h>
#include <linux/videodev2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/core/chain/parameter.hpp"
#include "filters/core/picture/frame_format.hpp"

namespace reelay {
namespace {

constexpr auto readable_formats = std::to_array<CameraFormat>({
    {V4L2_PIX_FMT_YUYV, "YUYV", "yuyv422"},
    {V4L2_PIX_FMT_UYVY, "UYVY", "uyvy422"},
    {V4L2_PIX_FMT_YUV422P, "422P", "yuv422p"},
    {V4L2_PIX_FMT_NV12, "NV12", "nv12"},
    {V4L2_PIX_FMT_YUV420, "I420", "yuv420p"},
    {V4L2_PIX_FMT_RGB24, "RGB", "rgb24"},
    {V4L2_PIX_FMT_BGR24, "BGR", "bgr24"},
    {V4L2_PIX_FMT_BGR32, "BGRX", "bgr0"},
    {V4L2_PIX_FMT_MJPEG, "MJPEG", "mjpeg"},
    {V4L2_PIX_FMT_JPEG, "JPEG", "mjpeg"},
    {V4L2_PIX_FMT_H264, "H264", "h264"},
    {V4L2_PIX_FMT_GREY, "GREY", "gray"},
});

const CameraFormat* camera_format_called(std::string_view name) {
  std::vector<std::string_view> names;
  for (const CameraFormat& format : readable_formats) {
    if (lower_case(name) == lower_case(format.name) || lower_case(name) == format.ffmpeg_name) return &format;
    names.push_back(format.name);
  }
  throw Error(Fault::usage, fmt::format("{} is not a camera format; use {}", excerpt(name), one_of(names)));
}

double hundredths(double rate) { return std::round(rate * 100) / 100; }

/// 0 when they are the same, and growing with their ratio.
double distance(double a, double b) {
  const double apart = std::abs(std::log(a / b));
  return apart < 0.005 ? 0 : apart;
}

}  // namespace

std::span<const CameraFormat> camera_formats() { return readable_formats; }

CameraRequest parse_camera_request(std::string_view text) {
  const Error refusal(Fault::usage,
                      excerpt(text) + " is not a camera mode; write 1920x1080@60, 1280x720 or @30");
  CameraRequest request;
  text = trimmed(text);
  if (const std::size_t mark = text.find_last_of(": "); mark != std::string_view::npos) {
    request.format = camera_format_called(text.substr(mark + 1));
    text = trimmed(text.substr(0, mark));
  }
  if (const std::size_t mark = text.find('@'); mark != std::string_view::npos) {
    request.rate = read_number(text.substr(mark + 1));
    if (!request.rate || *request.rate < 0.01 || *request.rate > 10'000) throw Error(refusal);
    text = text.substr(0, mark);
  }
  try {
    if (!text.empty()) request.size = parse_size(text);
  } catch (const Error&) {
    throw Error(refusal);
  }
  if (request == CameraRequest{} || (request.size && request.size->area() == 0)) throw Error(refusal);
  return request;
}

std::string to_string(const CameraRequest& request) {
  std::string text = request.size ? to_string(*request.size) : "";
  if (request.rate) text += fmt::format("@{}", *request.rate);
  if (request.format != nullptr) text += ":" + lower_case(request.format->name);
  return text;
}

CameraRequest request_for(const CameraMode& mode) {
  return {mode.size, hundredths(mode.rate.value()), mode.format};
}

std::string to_string(const CameraMode& mode) {
  return fmt::format("{}x{}@{} {}", mode.size.width, mode.size.height, hundredths(mode.rate.value()),
                     mode.format->name);
}

bool satisfies(const CameraMode& mode, const CameraRequest& request) {
  return request.size.value_or(mode.size) == mode.size &&
         distance(request.rate.value_or(mode.rate.value()), mode.rate.value()) == 0 &&
         (request.format == nullptr || request.format == mode.format);
}

CameraMode choose_camera_mode(std::span<const CameraMode> modes, const CameraRequest& request) {
  constexpr double smooth_rate = 24;
  const Size size = request.size.value_or(Size{1920, 1080});
  const double rate = request.rate.value_or(30);
  const auto cost = [&](const CameraMode& mode) {
    const double size_off = distance(mode.size.width, size.width) + distance(mode.size.height, size.height);
    const double rate_off = distance(mode.rate.value(), rate);
    // A rate that is too low matters more than a size that nobody asked for, and less than one that somebody
    // did.
    const double lowest = request.rate.value_or(smooth_rate);
    const double too_slow = mode.rate.value() < lowest ? distance(mode.rate.value(), lowest) : 0;
    return std::tuple(request.format != nullptr && mode.format != request.format, request.size ? size_off : 0,
                      too_slow, request.rate ? rate_off : 0, size_off, rate_off, mode.format);
  };
  return std::ranges::min(modes, {}, cost);
}

}  // namespace reelay

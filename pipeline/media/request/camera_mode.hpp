#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "filters/core/picture/geometry.hpp"

namespace reelay {

/// One of V4L2's pixel formats that Reelay can read.
struct CameraFormat {
  std::uint32_t fourcc = 0;
  std::string_view name;
  const char* ffmpeg_name = "";  ///< For libavdevice's `input_format`.
};

/// The better picture first: raw colour, then compressed, then grey.
std::span<const CameraFormat> camera_formats();

struct CameraMode {
  const CameraFormat* format = nullptr;  ///< In `camera_formats`.
  Size size;
  Ratio rate{30, 1};
  bool operator==(const CameraMode&) const = default;
};

/// What is left out is chosen for a sharp picture that moves smoothly.
struct CameraRequest {
  std::optional<Size> size;
  std::optional<double> rate;
  const CameraFormat* format = nullptr;
  bool operator==(const CameraRequest&) const = default;
};

struct CameraOptions {
  CameraRequest mode;
  std::string microphone;  ///< Empty for none.
};

/// `1920x1080@60`, `1280x720`, `@60` or `1920x1080@30:mjpeg`. Throws a usage error.
CameraRequest parse_camera_request(std::string_view text);
/// Text that `parse_camera_request` reads back; empty if nothing is asked for.
std::string to_string(const CameraRequest& request);
CameraRequest request_for(const CameraMode& mode);
/// "1920x1080@60 MJPEG".
std::string to_string(const CameraMode& mode);

/// The mode that comes closest. `modes` is not empty.
CameraMode choose_camera_mode(std::span<const CameraMode> modes, const CameraRequest& request);
/// 29.97 passes for 30.
bool satisfies(const CameraMode& mode, const CameraRequest& request);

}  // namespace reelay

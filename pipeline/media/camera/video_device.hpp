#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "filters/core/picture/frame_format.hpp"
#include "pipeline/media/request/camera_mode.hpp"

namespace reelay {

inline constexpr std::string_view loopback_command =
    "sudo modprobe v4l2loopback exclusive_caps=1 card_label=Reelay";

/// A camera, or a v4l2loopback device that can become one.
struct VideoDevice {
  /// Also true of one that could not be asked.
  bool may_capture() const { return !modes.empty() || !trouble.empty(); }

  std::string path;
  std::string name;
  std::vector<CameraMode> modes;  ///< Those that Reelay can read, the largest and fastest first.
  bool takes_video = false;
  std::string trouble;  ///< Why it could not be asked.
};

/// Throws an input error that names the cause.
VideoDevice inspect_video_device(const std::string& path);
std::vector<VideoDevice> list_video_devices();

/// The matrix and range that the driver states for its current format; else BT.601, at any size.
ColorTags camera_colors(const std::string& path);

}  // namespace reelay

#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "pipeline/media/camera/v4l2_node.hpp"
#include "pipeline/media/write/pacer.hpp"
#include "pipeline/media/write/writer.hpp"

namespace reelay {

struct VirtualCameraOptions {
  Ratio frame_rate{30, 1};
  bool paced = false;  ///< Holds each frame until its time, for a source that does not.
  bool essential = true;
};

/// What a virtual camera asks its device for: what a webcam gives, YUYV in BT.601 with square pixels, since
/// viewers assume that whatever the tags say.
OutputFacts virtual_camera_output(const ChainOutput& offer);

/// Sends frames to a v4l2loopback device, for other programs to use as a camera.
///
/// The first frame's size holds for good, and the last picture is sent again while no new one comes, since
/// viewers give up on a camera that changes or falls silent. It may serve one pipeline after another.
class VirtualCamera final : public JobOutput {
 public:
  /// Throws a usage error, which says how to create a device, if this is none that takes video.
  VirtualCamera(const std::string& device, VirtualCameraOptions options, Notify notify);

  const std::string& device() const { return device_; }
  std::optional<OutputFacts> facts() const override;
  std::int64_t frames_written() const override { return frames_; }
  bool is_finished() const override { return finished_; }
  /// Whether the device has refused a format or a frame.
  bool failed() const { return failed_; }

  SinkTraits traits() const override;
  FrameFormat choose_format(const ChainOutput& offer) override;
  void write(const Frame& frame) override;
  void finish() override { finished_ = frames_ > 0; }
  void interrupt() noexcept override { pacer_.interrupt(); }

 private:
  FrameFormat negotiate(const ChainOutput& offer);
  /// Sets errno if it fails.
  bool send();
  void repeat_while_idle(const std::stop_token& stop);
  [[noreturn]] void fail(const std::string& cause);

  const std::string device_;
  const VirtualCameraOptions options_;
  const Notify notify_;
  const V4l2Node node_;
  std::atomic<std::int64_t> frames_ = 0;
  std::atomic<bool> finished_ = false;
  std::atomic<bool> failed_ = false;
  Pacer pacer_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<FrameFormat> format_;
  std::vector<std::byte> picture_;
  FrameView view_;  ///< Of `picture_`.
  Clock::time_point last_sent_;
  std::jthread repeater_;
};

}  // namespace reelay

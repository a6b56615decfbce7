#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/media/camera/live_input.hpp"
#include "pipeline/media/read/frame_importer.hpp"
#include "pipeline/media/read/video_decoder.hpp"

namespace reelay {

/// One connection to a camera or the screen, from opening it until it fails. For one thread.
class CameraStream {
 public:
  struct Capture {
    Frame frame;  ///< Without a time.
    Clock::time_point taken;
  };

  /// Throws an input error that names the cause.
  CameraStream(const InputName& input, const ReaderOptions& options, const std::shared_ptr<Backend>& backend,
               const Notify& notify);

  /// The newest good frame, if one has come; it does not wait. Throws an input error once the camera is gone.
  std::optional<Capture> poll();

  const std::string& name() const { return name_; }
  /// What the camera agreed to.
  const CameraMode& mode() const { return mode_; }
  const std::vector<CameraMode>& modes() const { return modes_; }
  // Each counts since it was last called.
  std::int64_t take_bad_frames() { return std::exchange(bad_frames_, 0); }
  std::int64_t take_stale_frames() { return std::exchange(stale_frames_, 0); }

 private:
  /// Gives the colours that the driver states, where `color` leaves them open.
  ColorOverride open_camera(const CameraRequest& request, ColorOverride color);
  /// Null unless a frame is due.
  AvPacket grab_screen();
  /// Null if none is waiting.
  AvPacket newest_packet();
  AvPacket next_packet();
  std::optional<Frame> decode(AvPacket packet);

  std::string path_;
  std::string name_;
  std::vector<CameraMode> modes_;
  CameraMode mode_;
  std::shared_ptr<Backend> backend_;
  FramePool own_pool_;
  LiveInput input_;
  std::optional<VideoDecoder> decoder_;
  std::optional<FrameImporter> importer_;
  Clock::time_point last_frame_ = Clock::now();
  std::optional<Clock::time_point> next_grab_;  ///< Only of the screen.
  std::int64_t grabs_ = 0;
  bool settled_ = false;
  std::int64_t bad_frames_ = 0;
  std::int64_t stale_frames_ = 0;
};

}  // namespace reelay

#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/media/read/reader.hpp"

namespace reelay {

class CameraStream;
class Microphone;

struct CameraStatus {
  std::string name;  ///< The path, until the camera has told its name.
  std::optional<CameraMode> mode;
  std::vector<CameraMode> modes;
  std::string trouble;            ///< Why it is not connected.
  std::int64_t stale_frames = 0;  ///< Passed over for a newer one.
  Damage damage;
};

/// A V4L2 camera or the screen as a source of frames, timed from 0 at the first. When the camera is lost it
/// says why, and waits for it to come back. It ends only after the options' duration.
class CameraSource : public Source {
 public:
  /// Touches no device yet. `backend` may be null.
  CameraSource(InputName input, ReaderOptions options, std::shared_ptr<Backend> backend, Notify notify);
  ~CameraSource() override;
  CameraSource(const CameraSource&) = delete;
  CameraSource& operator=(const CameraSource&) = delete;

  /// For a job that should fail rather than wait for a camera: connects now, and looks at the first frame.
  /// With `keep_side_tracks` it opens the options' microphone too. Throws an input error that names the
  /// cause.
  InputFacts open(const std::stop_token& stop);
  /// The microphone's sound, or null.
  std::shared_ptr<SideTracks> side_tracks() const;
  /// From any thread.
  CameraStatus status() const;

  std::optional<Frame> read(const std::stop_token& stop) override;
  Overflow overflow() const override { return Overflow::drop_oldest; }
  TimeSpan span() const override { return {0, options_.duration.value_or(INFINITY)}; }

 private:
  void connect();
  /// Throws if the camera fails.
  std::optional<Frame> capture(const std::stop_token& stop);
  bool is_over(Clock::time_point time) const;
  void lose(const std::string& cause);

  const InputName input_;
  const ReaderOptions options_;
  const std::shared_ptr<Backend> backend_;
  const Notify notify_;
  std::unique_ptr<CameraStream> stream_;
  std::unique_ptr<Microphone> microphone_;
  std::optional<Clock::time_point> origin_;
  std::int64_t last_start_ = -1;

  mutable std::mutex mutex_;
  CameraStatus status_;
};

}  // namespace reelay

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/media/read/reader.hpp"
#include "ui/model/sound_queue.hpp"

namespace reelay::ui {

struct FeedFacts {
  enum class Kind : std::uint8_t { demo, file, camera, stream };  ///< The screen counts as a camera.

  Kind kind = Kind::file;
  std::string title;
  std::optional<FrameFormat> format;  ///< Of the first frame; unknown for a camera that is awaited.
  std::optional<double> duration;     ///< Seconds.
  Ratio frame_rate{30, 1};
  bool seekable = false;
  std::int64_t lost_frames = 0;  ///< Damaged, or passed over for a newer one.
  std::string trouble;           ///< Why no frames come for now.
  std::optional<CameraMode> camera_mode;
  std::vector<CameraMode> camera_modes;
  std::vector<Slate> slates;  ///< Without any, the title and the rate stand in.
};

/// Something to watch. It gives frames as fast as it can; a `Transport` paces them.
class Feed : public Source {
 public:
  /// From any thread.
  virtual FeedFacts facts() const = 0;
  /// Fills as frames are read. Null without sound.
  virtual std::shared_ptr<SoundQueue> sound() const { return nullptr; }
};

/// An input, named as on the command line.
struct Input {
  InputName name;
  ReaderOptions options;
  std::vector<InputName> further;  ///< They are joined with it.
};

enum class AbsentCamera : std::uint8_t { refuse, await };

/// Throws an input error that names the cause.
std::unique_ptr<Feed> open_feed(const Input& input, const std::shared_ptr<Backend>& backend,
                                const Notify& notify, const std::stop_token& stop, AbsentCamera absent);

}  // namespace reelay::ui

#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pipeline/backend.hpp"
#include "pipeline/endpoints.hpp"
#include "pipeline/media/camera/camera_mode.hpp"
#include "pipeline/media/read/damage.hpp"

namespace reelay {

class SideTracks;

/// `spare_cpu` is `automatic` on a machine whose cores have other work. It leaves `nvdec_notice` to the
/// caller.
enum class DecoderChoice : std::uint8_t { automatic, software, nvdec, spare_cpu };

/// For a user who did not ask for NVDEC.
inline constexpr const char* nvdec_notice =
    "decoding with NVDEC, which misses wrong bits inside a frame; --decoder software reports them";

/// Replaces what a source says about its colours.
struct ColorOverride {
  std::optional<Matrix> matrix;
  std::optional<Range> range;
};

/// Decoded sound for a player.
struct SoundBlock {
  double seconds = 0;              ///< Of the first sample, on the frames' clock.
  std::span<const float> samples;  ///< Left and right in turn. Valid during the call only.
};

struct ReaderOptions {
  double start = 0;                ///< Seconds. The first frame is the first that begins here or later.
  std::optional<double> duration;  ///< Seconds from `start`.
  DecoderChoice decoder = DecoderChoice::automatic;
  int threads = 0;  ///< The most that the decoder may use; 0 is one per core.
  ColorOverride color;
  CameraOptions camera;
  std::chrono::milliseconds network_timeout{15'000};

  /// Queues sound and subtitles in `side_tracks`, which a writer must then drain.
  bool keep_side_tracks = false;
  /// Gets the main sound track, about half a second ahead of the frames, inside `read`. Must not wait.
  std::function<void(const SoundBlock&)> on_sound;
  int sound_rate = 48'000;
};

/// What is known of an input once it is open.
struct InputFacts {
  FrameFormat format;                  ///< Of the first frame.
  std::optional<double> duration;      ///< Seconds, of the whole input, as its header claims.
  Ratio frame_rate{25, 1};             ///< Nominal: each frame has its own time.
  std::optional<std::int64_t> frames;  ///< An estimate of how many `read` will give.
  std::string container;
  std::string codec;
  std::string decoder;  ///< "software" or "nvdec".
  bool has_sound = false;
  bool seekable = false;
  std::vector<std::string> assumptions;  ///< "no colour matrix is tagged: taken as bt709".
};

/// Decodes a file, `-` (standard input) or a URL. Frame times always rise, on a clock that is 0 where the
/// input begins, whatever `start` is. For one thread at a time.
class MediaReader : public Source {
 public:
  /// Decodes the first frame, and throws an input error that names the cause if there is none.
  /// With a GPU `backend`, frames arrive in its pinned or device memory; it may be null.
  /// A `stop` while opening throws a runtime error.
  MediaReader(const std::string& input, ReaderOptions options, std::shared_ptr<Backend> backend,
              Notify notify, const std::stop_token& stop = {});
  ~MediaReader() override;
  MediaReader(const MediaReader&) = delete;
  MediaReader& operator=(const MediaReader&) = delete;

  /// From any thread.
  const InputFacts& facts() const;
  /// So far. From any thread.
  Damage damage() const;
  /// Everything but the video, for a `MediaWriter`. Null without `keep_side_tracks`.
  std::shared_ptr<SideTracks> side_tracks() const;

  std::optional<Frame> read(const std::stop_token& stop) override;
  TimeSpan span() const override;

  /// Sound goes on from there. Works after the end too. Needs `facts().seekable`.
  void seek(double seconds) override;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace reelay

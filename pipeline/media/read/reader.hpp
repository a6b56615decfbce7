#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "filters/core/picture/slate.hpp"
#include "pipeline/backend.hpp"
#include "pipeline/endpoints.hpp"
#include "pipeline/media/read/damage.hpp"
#include "pipeline/media/request/names.hpp"
#include "pipeline/media/request/reader_options.hpp"

namespace reelay {

class SideTracks;

/// In seconds: times that people type are rounded to milliseconds.
inline constexpr double typing_error = 0.0005;
/// Begins the assumption of a frame rate.
inline constexpr const char* untimed_frames = "frames carry no times";

/// How a URL's frames come. The last two are streams, which go on whether or not they are read.
enum class Delivery : std::uint8_t { on_demand, pushed, in_segments };

/// What is known of an input once it is open.
struct InputFacts {
  FrameFormat format;                  ///< Of the first frame.
  std::optional<double> duration;      ///< Seconds, of the whole input, as its header claims.
  Ratio frame_rate{25, 1};             ///< Nominal: each frame has its own time.
  std::optional<std::int64_t> frames;  ///< An estimate of how many `read` will give.
  std::string container;
  std::string codec;
  std::string decoder;         ///< "software" or "nvdec".
  std::string frame_timecode;  ///< What the first frame says of itself, as one of DPX does.
  bool is_still = false;
  bool has_sound = false;
  bool seekable = false;
  bool is_live = false;  ///< A camera, the screen, or a URL without a known length.
  Delivery delivery = Delivery::on_demand;
  std::vector<Slate> slates{1};  ///< More where inputs are joined. `open_source` adds the name and the rate.
  std::vector<std::string> assumptions;  ///< "no colour matrix is tagged: taken as bt709".
};

/// Where a connection to a stream has ended, for the next to carry on from.
struct Resumption {
  double time = 0;            ///< Seconds on the frames' clock.
  double container_time = 0;  ///< The same on the container's.
  Clock::time_point arrival;  ///< Of the last frame.
  std::shared_ptr<SideTracks> side_tracks;
};

/// Decodes a file, standard input or a URL. Frame times always rise, on a clock that is 0 where the
/// input begins, whatever `start` is. For one thread at a time.
///
/// Of a stream it reads one connection, from a key frame on, and drops the frames that its caller is too slow
/// for.
class MediaReader : public Source {
 public:
  /// Decodes the first frame, and throws an input error that names the cause if there is none.
  /// With a GPU `backend`, frames arrive in its pinned or device memory; it may be null.
  /// A `stop` while opening throws a runtime error.
  MediaReader(const InputName& input, ReaderOptions options, std::shared_ptr<Backend> backend, Notify notify,
              const std::stop_token& stop = {}, const Resumption* resumption = nullptr);
  ~MediaReader() override;
  MediaReader(const MediaReader&) = delete;
  MediaReader& operator=(const MediaReader&) = delete;

  /// From any thread.
  const InputFacts& facts() const;
  /// So far. From any thread.
  Damage damage() const;
  /// A stream's frames that were passed over for newer ones. From any thread.
  std::int64_t dropped() const;
  /// After the end: what made the network end the input, if it did.
  std::string network_failure() const;
  /// After a stream's end.
  Resumption resumption() const;
  /// Everything but the video, for a `MediaWriter`. Null without `keep_side_tracks`.
  std::shared_ptr<SideTracks> side_tracks() const;

  std::optional<Frame> read(const std::stop_token& stop) override;
  TimeSpan span() const override;
  bool was_cut() const override;

  /// Sound goes on from there. Works after the end too. Needs `facts().seekable`.
  void seek(double seconds) override;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace reelay

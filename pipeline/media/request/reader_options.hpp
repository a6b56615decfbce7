#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "filters/core/picture/frame_format.hpp"
#include "pipeline/media/request/camera_mode.hpp"
#include "pipeline/media/request/network_options.hpp"

namespace reelay {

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

/// Tracks have the numbers that notices and ffprobe give them. What is left empty is chosen for the user.
struct TrackChoice {
  std::optional<int> program;  ///< A broadcast's own number for it.
  std::optional<int> video;
  std::vector<int> sound;  ///< In the output's order.
  std::vector<int>
      burned_in;  ///< Subtitles that a filter draws, and that would show twice if they were kept.
};

/// Decoded sound for a player.
struct SoundBlock {
  double seconds = 0;              ///< Of the first sample, on the frames' clock.
  std::span<const float> samples;  ///< Left and right in turn. Valid during the call only.
};

struct ReaderOptions {
  double start = 0;                    ///< Seconds. The first frame is the first that begins here or later.
  std::optional<double> duration;      ///< Seconds from `start`.
  std::optional<Ratio> sequence_rate;  ///< Frames a second of an image sequence.
  DecoderChoice decoder = DecoderChoice::automatic;
  int threads = 0;  ///< The most that the decoder may use; 0 is one per core.
  ColorOverride color;
  TrackChoice tracks;
  CameraOptions camera;
  std::chrono::milliseconds network_timeout{15'000};
  NetworkOptions network;

  /// Queues sound and subtitles in `side_tracks`, which a writer must then drain.
  bool keep_side_tracks = false;
  /// Gets the main sound track, about half a second ahead of the frames, inside `read`. Must not wait.
  /// A stream's comes as it arrives, on another thread.
  std::function<void(const SoundBlock&)> on_sound;
  int sound_rate = 48'000;
  /// Hears, in the order of the frames, from which of the video's packets each comes, and whether it is coded
  /// on its own. Packets are counted from 0, without regard to seeks.
  std::function<void(std::int64_t packet, bool is_intra)> on_picture;
};

}  // namespace reelay

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "pipeline/frame.hpp"

namespace reelay {

/// The value that `share` of the others lie below, interpolated; 0 when there are none.
double quantile(std::vector<double> values, double share);

/// How often something happened, and the calling thread's time for all of them.
struct Tally {
  std::int64_t count = 0;
  Clock::duration time{};

  void add(Clock::duration cost) {
    ++count;
    time += cost;
  }
  double mean_us() const { return count == 0 ? 0 : microseconds(time) / static_cast<double>(count); }
};

struct SubmitStats {
  Tally graph_launches;   ///< With the node updates before them.
  Tally stream_launches;  ///< Frames, not calls.
  Tally captures;
  Tally graph_updates;
  Tally instantiations;
};

/// Of the frames in which a filter has looked for faces to hide.
struct Sightings {
  std::int64_t frames = 0;
  std::int64_t with_faces = 0;
};

/// Totals since the start. Rates come from the difference of two snapshots.
struct PipelineStats {
  std::int64_t frames = 0;                  ///< Filtered and handed to the sinks.
  std::int64_t dropped = 0;                 ///< From a live source, because the engine fell behind.
  FrameTime latest;                         ///< Of the last of those frames.
  std::optional<FrameFormat> first_format;  ///< To which later frames are fitted.
  SubmitStats submits;
  Sightings sightings;
  // Where the engine thread waited. The largest names what limits the rate.
  Clock::duration source_wait{};
  Clock::duration lane_wait{};
  Clock::duration sink_wait{};
};

}  // namespace reelay

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "filters/core/passes/pass.hpp"
#include "filters/core/picture/frame_view.hpp"
#include "filters/core/picture/plane_view.hpp"

namespace reelay {

/// `value * gain + offset`, clamped to the output plane's range.
struct Rescale {
  float gain = 1;
  float offset = 0;
};

/// Fused passes that make one plane, a tile at a time, without going back to memory in between: a head that
/// reads, then any convolutions, then the store.
struct Job {
  static constexpr std::size_t max_convolutions = 4;

  std::vector<std::string_view> labels;
  Operation head;    ///< Never a `Convolve`.
  int max_code = 0;  ///< Up to the rescale.
  std::vector<Convolution> convolutions;
  std::optional<Rescale> rescale;
  PlaneId output = 0;
  std::vector<PlaneId> further_outputs;  ///< If the head has several.

  /// How far beyond a tile the head has to work.
  Point halo() const;
};

/// The name of its body or routine. Empty if it has neither.
std::string_view body_of(const Job& job);
/// Whether its head is one of those that work on tiles, and so can have convolutions and a rescale after it.
bool is_tiled(const Job& job);
/// Whether it is a copy that `blends`.
bool blends(const Job& job);

std::vector<PlaneId> outputs_of(const Job& job);

/// Jobs that do not depend on each other: one kernel launch, or one parallel loop.
using Stage = std::vector<Job>;

/// Where a plane's samples are kept.
struct Storage {
  enum class Kind : std::uint8_t { nowhere, input, scratch, history, state, output };

  Kind kind = Kind::nowhere;
  Sample sample = Sample::u8;
  int frame = 0;           ///< Which output, or else which port. The next port has a state as it was before.
  ComponentPlace place;    ///< In an input or output frame.
  std::size_t offset = 0;  ///< In scratch memory or a block of history, in bytes.
  std::ptrdiff_t pitch = 0;  ///< Likewise.
};

/// How a segment gets at memory that outlives a run of the plan. Each run has an address for it.
struct Port {
  enum class Kind : std::uint8_t {
    input,     ///< The frame that came into `origin`.
    history,   ///< What `origin` wrote.
    state,     ///< A routine's output, which it gets back with the next frame.
    sighting,  ///< A number in host memory, which a routine reports.
  };

  int segment = 0;
  int origin = 0;  ///< The segment that the memory belongs to.
  Kind kind = Kind::history;
  int frames = 0;             ///< As in `Plane::Recall`.
  int state = 0;              ///< Which of the plan's; for a sighting, the plane that its routine writes.
  std::optional<int> joined;  ///< Which of the frames that an input's frame brings.

  bool operator==(const Port&) const = default;
};

/// What tells a state from all others, in this plan and the next.
struct StateKey {
  std::string_view routine;
  int ordinal = 0;  ///< Among those of that routine.
  Size size;
  std::size_t bytes = 0;
  std::optional<int> joined;  ///< As in `Plane`.

  bool operator==(const StateKey&) const = default;
};

/// Before this stage, a run waits until the run before it has got here too.
struct Handover {
  std::size_t stage = 0;
  bool through_stage = false;  ///< It waits until that run has done the stage, which writes a state.

  bool operator==(const Handover&) const = default;
};

/// All that a back end needs to filter frames of one format. It holds no address and no frame's pitch.
///
/// The stages of still pictures come first, then those of moving ones, then each segment's of the main line.
struct Plan {
  ChainInput input;
  std::vector<FrameFormat> outputs;
  std::vector<Segment> segments{1};
  std::vector<LiveValue> values;
  std::vector<Plane> planes;
  std::vector<Storage> storage;  ///< One for each plane.
  std::vector<Port> ports;
  std::vector<Stage> stages;
  std::size_t still_stages = 0;     ///< They run once, and so are no part of a graph.
  std::vector<Handover> handovers;  ///< At the stages that may read what an earlier run has written.
  std::vector<StateKey> states;
  std::size_t scratch_bytes = 0;
  std::vector<std::size_t> history_bytes{0};  ///< What each segment leaves of one frame.
  std::vector<std::string> notes;

  int segment_of(const Job& job) const { return planes[job.output].segment; }
  /// The end of the main line, which writes the outputs.
  int last_segment() const;
  /// How many frames have to come after one before it can be delivered, at most.
  int look_ahead() const;
  /// Whether a frame is needed beyond the run that it comes in with.
  bool has_history() const { return last_segment() > 0; }
  bool changes_rate() const;
};

/// "resize", "color + blur + sharpen".
std::string label_of(std::span<const Job> jobs);

}  // namespace reelay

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
  int frame = 0;  ///< As in `Pass`.

  /// How far beyond a tile the head has to work.
  Point halo() const;
};

/// Empty unless the job is custom.
std::string_view body_of(const Job& job);
std::vector<PlaneId> outputs_of(const Job& job);

/// Jobs that do not depend on each other: one kernel launch, or one parallel loop.
using Stage = std::vector<Job>;

/// Where a plane's samples are kept.
struct Storage {
  enum class Kind : std::uint8_t { nowhere, input, scratch, output };
  Kind kind = Kind::nowhere;
  Sample sample = Sample::u8;
  int frame = 0;             ///< Which of the input or output frames.
  ComponentPlace place;      ///< In an input or output frame.
  std::size_t offset = 0;    ///< In the scratch memory, in bytes.
  std::ptrdiff_t pitch = 0;  ///< Likewise.
};

/// All that a back end needs to filter frames of one format. It holds no address and no frame's pitch.
struct Plan {
  FrameFormat input;
  std::vector<FrameFormat> outputs;
  std::vector<Plane> planes;
  std::vector<Storage> storage;  ///< One for each plane.
  std::vector<Stage> stages;
  std::size_t scratch_bytes = 0;
  std::vector<std::string> notes;
  /// When each input frame is, in fields from the one being made: 2 is a frame later. The first is always 0.
  std::vector<int> input_fields{0};
  int frames_per_input = 1;
};

/// "resize", "color + blur + sharpen".
std::string label_of(std::span<const Job> jobs);

}  // namespace reelay

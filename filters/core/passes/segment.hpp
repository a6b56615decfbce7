#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <cstddef>
#include <memory>
#include <vector>
#include "filters/core/picture/chain_input.hpp"

namespace reelay {

/// Which frames a segment makes of those that it is given.
enum class Cadence : std::uint8_t {
  same,    ///< One for each.
  fields,  ///< Two for each, which share its time.
  even,    ///< One at every beat of a rate, so that frames are dropped or repeated.
};

struct FrameTimes {
  TimeSpan own;
  /// Also takes in every frame of the input that has gone into it, for as long as each lasts.
  TimeSpan shown;
  std::uint64_t without_signal = 0;  ///< A bit for each joined input that is lost or has ended.
};

/// A drawing, in memory from which the back end takes it as it is.
struct Sheet {
  std::shared_ptr<std::byte> memory;
  std::size_t bytes = 0;
};

/// What the engine lends a painter. Copies may be used on any thread.
struct Studio {
  std::function<Sheet(std::size_t least_bytes)> take_sheet;
  int spare_cores = 0;  ///< For drawing ahead.
};

/// Draws on the host what a routine then reads. Each stream of frames has one of its own.
class Painter {
 public:
  virtual ~Painter() = default;

  /// Nothing if it would be what the last call gave.
  virtual std::optional<Sheet> paint(const FrameTimes& times, const Studio& studio) = 0;
};

using MakePainter = std::function<std::unique_ptr<Painter>()>;

/// A stretch of a chain whose passes all work on one frame. A filter that reads other frames or changes the
/// rate begins a new one, and what later segments read of a segment's planes is kept as its history.
///
/// The first segment reads the input, and each later one follows the one before. Beside that line, a segment
/// prepares each further picture, and runs only when the picture has a new frame.
struct Segment {
  struct OfPicture {
    std::string name;
    bool still = false;
    TimeSpan wanted;           ///< At other times its frames are not asked for.
    int reader = 0;            ///< The segment on whose clock it runs.
    MakePainter make_painter;  ///< For one that is drawn, and has no name.
  };

  int before = 0;  ///< How many earlier frames of the segment before it reads.
  int after = 0;
  bool awaits_next = false;  ///< It reads no later frame, but has to know when the next one starts.
  Cadence cadence = Cadence::same;
  Ratio rate;  ///< Of an even cadence.
  std::optional<OfPicture> picture;
};

inline int frames_awaited(const Segment& segment) { return segment.awaits_next ? 1 : segment.after; }

/// An index into a list of `LiveValue`s.
using ValueId = int;

/// A number that changes from frame to frame with no new plan. It travels with the frame.
struct LiveValue {
  int segment = 0;
  std::function<float(const FrameTimes&)> at;  ///< Pure.
};

}  // namespace reelay

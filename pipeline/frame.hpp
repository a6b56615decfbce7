#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <vector>
#include "base/clock.hpp"
#include "filters/core/picture/frame_view.hpp"
#include "filters/core/picture/time_span.hpp"

namespace reelay {

/// From the farthest from a GPU to the nearest.
enum class Memory : std::uint8_t { pageable, pinned, device };

/// How work reaches the GPU: as one replayed graph, or call by call.
enum class Mode : std::uint8_t { graph, stream };

constexpr const char* to_string(Mode mode) { return mode == Mode::graph ? "graph" : "stream"; }

struct FrameTime {
  std::int64_t start = 0;     ///< In ticks.
  std::int64_t duration = 0;  ///< In ticks; 0 when unknown.
  Ratio tick;                 ///< In seconds.
  double seconds() const { return static_cast<double>(start) * tick.value(); }
  double length() const { return static_cast<double>(duration) * tick.value(); }
  TimeSpan span() const { return {seconds(), seconds() + length()}; }

  bool operator==(const FrameTime&) const = default;
};

/// Whatever a source sends along to its sinks, such as HDR metadata. The pipeline only passes it on.
struct FrameExtras {
  virtual ~FrameExtras() = default;
};

/// How a filtered frame came to be.
struct FrameTrace {
  Mode mode = Mode::stream;
  Clock::time_point submitted;
  Clock::duration submit_cost{};  ///< The calling thread's time, without any capture.
  Clock::time_point finished;
  Clock::duration device_time{};  ///< Only from timed lanes.
  Clock::time_point read;         ///< Of a source's frame: when the source gave it.
};

/// A point in a queue of the GPU's. Only the back end that made it knows more.
struct Fence {
  virtual ~Fence() = default;
};

struct JoinedFrames;

/// A picture with its format and time. Copies share the pixels, which nobody changes once the frame has been
/// handed on; the memory goes back to its owner when the last copy is gone, on whatever thread that happens.
struct Frame {
  /// Where the planes lie in a copy of the block, with the same pitches.
  FrameView view_in(std::byte* copy) const;

  FrameFormat format;
  FrameView view;
  Memory memory = Memory::pageable;
  /// A span that holds all planes, so that one flat copy moves them. Required of pinned frames only.
  std::span<std::byte> block;
  std::shared_ptr<const void> owner;
  std::shared_ptr<const Fence> filled;  ///< Whoever reads pixels on the device waits for this, if it is set.
  FrameTime time;
  std::shared_ptr<const FrameExtras> extras;
  /// Where there are several inputs. The frame itself is then the first of those.
  std::shared_ptr<const JoinedFrames> joined;
  FrameTrace trace;
  /// No next frame comes soon, so filters do not wait for it. The same one may come again.
  bool paused = false;
  bool sought = false;  ///< It is a source's first, or the first after a seek.
};

/// What several inputs show at one time, as `JoinedFormats` lists them. For a GPU they are in its memory,
/// since a frame may be shown many times.
struct JoinedFrames {
  std::vector<Frame> inputs;
  std::uint64_t without_signal = 0;  ///< As in `FrameTimes`. Those keep their last frames.
};

/// A hash of the pixels alone, whatever the pitches. The frame must be in host memory.
std::uint64_t digest(const Frame& frame);

}  // namespace reelay

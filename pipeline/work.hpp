#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/frame.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay {

/// A frame's block on its way to the device.
struct Upload {
  std::span<const std::byte> from;
  std::byte* to = nullptr;
  std::array<std::shared_ptr<const void>, 2> owners;
};

/// One segment's part in a run.
struct SegmentWork {
  bool runs = false;
  FramePosition position;
  /// Its frames arrive in pinned memory, so that a graph needs a node for their upload, even where this run
  /// has none.
  bool uploads = false;
  std::optional<Upload> upload;  ///< If its frame is new.
};

/// One run of a plan, in which each segment works on one frame or rests. It holds all the memory that it
/// uses.
struct Work {
  std::shared_ptr<const Plan> plan;
  std::vector<SegmentWork> segments;
  std::vector<float> values;  ///< For each of the plan's.
  std::vector<Frame>
      ports;  ///< Likewise. A block that is no picture has its address in the view's first plane.
  std::vector<Frame> outputs;

  /// It reads what earlier runs wrote with no handover in between, so those must be done first.
  bool after_all = false;
  /// False while history is being filled. The outputs are then not written.
  bool delivers = false;
  FrameTime time;  ///< This and the next are the outputs'.
  std::shared_ptr<const FrameExtras> extras;
};

/// Which frames of a work have to be copied to or from the device. Runs that share this can share a graph.
class Transfers {
 public:
  /// Matches no work.
  Transfers() = default;

  explicit Transfers(const Work& work) {
    for (const SegmentWork& segment : work.segments) uploads_.push_back(segment.uploads);
    for (const Frame& output : work.outputs) outputs_.push_back(output.memory);
  }

  bool match(const Work& work) const {
    return std::ranges::equal(uploads_, work.segments, {}, {}, &SegmentWork::uploads) &&
           std::ranges::equal(outputs_, work.outputs, {}, {}, &Frame::memory);
  }

 private:
  std::vector<bool> uploads_;
  std::vector<Memory> outputs_;
};

}  // namespace reelay

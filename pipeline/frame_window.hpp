#pragma once

#include <cstddef>
#include <deque>

#include "pipeline/backend.hpp"
#include "pipeline/lane.hpp"

namespace reelay {

/// The frame where kernels can read it: a copy on the GPU if there is one and it is not there yet.
Frame resident(const Frame& frame, Backend& backend);

/// The frames between the source and the lanes. It holds as many before and after the next one as the plan
/// reads, and splits a frame in two where each field becomes one. For a plan that reads one frame it holds
/// none.
///
/// A seek, a gap or another size ends a run of frames, and no filter reads across that. Frames that several
/// lanes read are uploaded once, here, and go back to the device pool after the last of those lanes.
class FrameWindow {
 public:
  void push(Frame frame);
  /// No frame follows.
  void end() { ended_ = true; }

  /// Of the next frame to be filtered. Null if there is none.
  const FrameFormat* next_format() const {
    return next_ < entries_.size() ? &entries_[next_].frame.format : nullptr;
  }
  /// Whether the later frames that the plan reads are here, or never will be.
  bool can_take(const Plan& plan) const;
  /// All but the outputs.
  Work take(const Plan& plan, Backend& backend);

 private:
  struct Entry {
    Frame frame;
    bool starts_run = true;
  };

  /// The run that holds the next frame.
  std::size_t run_begin() const;
  std::size_t run_end() const;
  Neighbour at_field(int field, const Plan& plan, Backend& backend);

  std::deque<Entry> entries_;
  std::size_t next_ = 0;
  int field_ = 0;  ///< Of the next frame.
  bool ended_ = false;
};

}  // namespace reelay

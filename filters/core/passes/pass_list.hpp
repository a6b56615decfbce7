#pragma once

#include <array>
#include <string>
#include <vector>

#include "filters/core/passes/pass.hpp"
#include "filters/core/picture/chain_output.hpp"
#include "filters/core/picture/frame_view.hpp"

namespace reelay {

/// A picture somewhere in a chain: its format, and a plane for each component.
struct Picture : ChainOutput {
  std::array<PlaneRef, max_planes> planes;
};

/// Where a component's samples lie, in luma pixels.
SampleGrid grid_across(const FrameFormat& format, int component);
SampleGrid grid_down(const FrameFormat& format, int component);

/// Collects what filters want done. The planner drops the passes that no output needs and fuses the rest.
class PassList {
 public:
  PassList() = default;
  virtual ~PassList() = default;
  PassList(const PassList&) = delete;
  PassList& operator=(const PassList&) = delete;

  /// The running filter's input, that many frames later, or earlier if negative. It has the same format.
  virtual Picture neighbour(int frames) = 0;

  /// A plane that no pass writes: a component of the frame, or of an output.
  PlaneRef add_plane(const Plane& plane);
  PlaneRef add(std::string_view label, Operation operation, const Plane& result);
  /// One result for each of its outputs.
  std::vector<PlaneRef> add_custom(std::string_view label, Custom custom, const Plane& result);
  /// The result has the input's code range. Weights that change nothing add no pass.
  PlaneRef resample(std::string_view label, Resample resample, bool exact = false);
  /// A line that the user should hear.
  void note(std::string text);

  const Plane& plane(const PlaneRef& ref) const { return planes_[ref.id]; }
  /// Neither cropped nor turned.
  bool is_whole(const PlaneRef& ref) const { return ref == PlaneRef{.id = ref.id, .size = plane(ref).size}; }
  const std::vector<Plane>& planes() const { return planes_; }
  const std::vector<Pass>& passes() const { return passes_; }
  const std::vector<std::string>& notes() const { return notes_; }

 protected:
  int frame_ = 0;  ///< Goes into each new `Pass`.

 private:
  std::vector<Plane> planes_;
  std::vector<Pass> passes_;
  std::vector<std::string> notes_;
};

}  // namespace reelay

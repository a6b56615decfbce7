#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "filters/core/passes/pass.hpp"
#include "filters/core/passes/segment.hpp"
#include "filters/core/picture/chain_output.hpp"
#include "filters/core/picture/frame_view.hpp"

namespace reelay {

/// How many frames before and after each the filters of a chain may read in all. Each is held in memory.
inline constexpr int max_frames_away = 24;

/// A picture somewhere in a chain: its format, and a plane for each component.
struct Picture : ChainOutput {
  std::array<PlaneRef, max_planes> planes;

  // Where else a part of the input may show by now, for the filters that hide one.
  Point chroma_reach;          ///< In samples: how far turning and cropping have interpolated chroma.
  std::string_view spread_by;  ///< A filter that has carried the picture far and wide.

  /// A `FaceList` that an earlier filter has made. A filter that moves the picture within its frame drops it.
  std::optional<PlaneRef> faces;
  bool faces_hidden = false;
};

/// Where a component's samples lie, in luma pixels.
SampleGrid grid_across(const FrameFormat& format, int component);
SampleGrid grid_down(const FrameFormat& format, int component);

/// Collects what filters want done. The planner drops the passes that no output needs and fuses the rest.
class PassList {
 public:
  explicit PassList(ChainInput input) : input_(std::move(input)) {}

  const ChainInput& input() const { return input_; }

  /// Of the input that passes are being added for, or of the first once they are joined.
  Slate slate() const { return slate(joined_.value_or(0)); }
  Slate slate(int input) const;
  /// Whether passes are being added for one of several inputs.
  bool has_siblings() const { return joined_.has_value(); }
  /// Whether that one's frames come more than once, since another is faster.
  bool repeats_frames() const;

  /// A frame of that format as it is stored: planar, but not yet upright.
  Picture stored_picture(const FrameFormat& format);

  /// The next passes are for one of several inputs, or for none, and begin in that segment. The inputs go
  /// through the segments together: where one has begun the next already, the others follow it there.
  void turn_to(std::optional<int> joined, int segment);
  int segment() const { return segment_; }

  PlaneRef add(std::string_view label, Operation operation, const Plane& result);

  /// One result for each of its outputs.
  std::vector<PlaneRef> add_custom(std::string_view label, Custom custom, const Plane& result);
  std::vector<PlaneRef> add_recolor(std::string_view label, const Recolor& recolor);

  /// Gives the plane of results.
  PlaneRef add_network(std::string_view label, Inference inference);

  /// The result has the input's code range. Weights that change nothing add no pass.
  PlaneRef resample(std::string_view label, Resample resample, bool exact = false);

  /// For the passes that are added next.
  ValueId add_value(std::function<float(const FrameTimes&)> at);

  /// Begins a segment, and returns the picture in each frame that it reads, from the earliest to the latest.
  /// From here on, an earlier picture can be used only through `recalled`.
  std::vector<Picture> begin_segment(const Picture& picture, const Segment& segment);

  /// An earlier segment's picture, of the frame that the current one is made from.
  Picture recalled(const Picture& picture) { return recalled(picture, 0); }
  /// An earlier segment's plane, that many frames later.
  PlaneRef recalled(PlaneRef ref, int frames);

  /// From here on, a filter that asks for other frames gets the current one, and the rate stays.
  void end_segments() { segments_ended_ = true; }

  /// The planes that `prepare` makes of a further picture, which it gets as stored. That work is done once
  /// for each of the picture's frames. The picture is among the input's.
  std::vector<PlaneRef> prepared(const std::string& name, TimeSpan wanted,
                                 const std::function<std::vector<PlaneRef>(const Picture&)>& prepare);

  /// What a painter draws, for a routine to read. If it is `still`, it is asked only once.
  PlaneRef drawn(MakePainter make_painter, bool still);

  /// A line that the user should hear.
  void note(std::string text);

  const Plane& plane(const PlaneRef& ref) const { return planes_[ref.id]; }
  /// Neither cropped nor turned.
  bool is_whole(const PlaneRef& ref) const { return ref == PlaneRef{.id = ref.id, .size = plane(ref).size}; }

  const std::vector<Plane>& planes() const { return planes_; }
  const std::vector<Pass>& passes() const { return passes_; }
  const std::vector<Segment>& segments() const { return segments_; }
  const std::vector<LiveValue>& values() const { return values_; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  PlaneRef add_plane(Plane plane);
  Picture recalled(Picture picture, int frames);

  ChainInput input_;
  std::vector<Plane> planes_;
  std::vector<Pass> passes_;
  std::vector<Segment> segments_{1};
  std::vector<LiveValue> values_;
  std::vector<std::string> notes_;
  int segment_ = 0;            ///< Of the planes that are added next.
  std::optional<int> joined_;  ///< Likewise.
  bool segments_ended_ = false;
};

}  // namespace reelay

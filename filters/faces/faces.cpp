#include "filters/faces/faces.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "filters/color/light.hpp"
#include "filters/faces/hide_faces_routine.hpp"
#include "filters/faces/mosaic_cells_routine.hpp"
#include "filters/faces/track_faces_routine.hpp"
#include "filters/people/models.hpp"
#include "filters/people/networks.hpp"

namespace reelay {
namespace {

/// A face that comes into view takes a few frames to be found.
constexpr int frames_ahead_in_files = 6;

/// The `FaceList` of what to hide in the first of the frames.
PlaneRef tracked_faces(PassList& passes, const Step& step, std::span<const Picture> frames) {
  std::vector<PlaneRef> lists;
  for (const Picture& frame : frames) lists.push_back(frame.faces.value());
  const routines::TrackFaces tracker{static_cast<float>(step.number("threshold")),
                                     static_cast<float>(step.number("hold")),
                                     static_cast<int>(frames.size()) - 1};
  Routine routine = Routine::of(tracker, lists);
  routine.remembers = routine.reports = true;
  return passes.add("track faces", routine, record_plane<routines::FaceList>());
}

PlaneRef hidden_in(PassList& passes, const Step& step, const Picture& picture, int component,
                   const PlaneRef& faces) {
  using routines::HideFaces;
  using routines::MosaicCells;
  const FrameFormat& format = picture.format;
  const PlaneRef& plane = picture.planes[component];
  HideFaces painter{{format.size,
                     {grid_across(format, component).step, grid_down(format, component).step},
                     static_cast<float>(step.number("margin"))}};
  std::vector<PlaneRef> inputs{plane, faces};
  if (const auto color = read_color(step.choice("fill"))) {
    painter.color = static_cast<int>(codes_of(format, *color)[component]);
  } else {
    painter.paint = step.choice("fill") == "blur" ? HideFaces::Paint::blur : HideFaces::Paint::mosaic;
    inputs.push_back(passes.add("mosaic",
                                Routine::of(MosaicCells{painter.cover}, inputs, {1, MosaicCells::teams}),
                                {.size = {MosaicCells::cells, routines::FaceList::capacity}, .exact = true}));
  }
  return passes.add("faces", Routine::of(painter, inputs, routines::teams_for(plane.size, HideFaces::part)),
                    {plane.size, format.pixels.max_code()});
}

Picture add_faces(PassList& passes, const Step& step, const Picture& given) {
  if (!given.spread_by.empty() && given.spread_by != "background=blur")
    passes.note(fmt::format("{} has carried the faces beyond where they are found; put faces before it",
                            given.spread_by));
  // Never a list that the picture comes with: a filter since may have brought more faces.
  Picture searched = given;
  searched.faces = find_faces(passes, given, step.integer("detail"),
                              std::min(static_cast<float>(step.number("threshold")), likely_face));
  const std::vector<Picture> frames = passes.input().may_look_ahead
                                          ? passes.begin_segment(searched, {.after = frames_ahead_in_files})
                                          : std::vector{searched};
  const PlaneRef faces = tracked_faces(passes, step, frames);
  Picture output = frames[0];
  output.faces_hidden = true;
  for (int c = 0; c < output.format.pixels.components(); ++c)
    output.planes[c] = hidden_in(passes, step, frames[0], c, faces);
  return output;
}

}  // namespace

FilterDescriptor faces_filter() {
  return {.name = "faces",
          .help = "Hides the faces that it finds; it can miss some",
          .example = "faces=blur:detail=1280",
          .parameters = {{"fill", "A mosaic of 4 by 4 cells, that mosaic smoothed, or a colour",
                          ColorKind{{"mosaic", "blur"}}, "mosaic"},
                         {"threshold", "The least score of a face; less hides more", NumberKind{0.05, 1, 1},
                          0.15},
                         {"margin", "What is hidden on each side too, as a share of the face",
                          NumberKind{0, 2, 1}, 0.25},
                         {"hold", "Seconds for which a face stays hidden after it was last seen",
                          NumberKind{0, 60, 3}, 0.5},
                         {"detail", "The long side that the detector sees; it needs faces of 14 pixels there",
                          NumberKind{64, 3840, 1920, true}, static_cast<double>(usual_detail)}},
          .add_passes = add_faces,
          .takes_any_size = true,
          .keeps_apostrophes = true,
          .hides = true,
          .models = {&face_model()}};
}

}  // namespace reelay

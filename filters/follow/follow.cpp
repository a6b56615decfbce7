#include "filters/follow/follow.hpp"

#include <algorithm>
#include <cmath>

#include "filters/follow/cut_shot_routine.hpp"
#include "filters/people/models.hpp"
#include "filters/people/networks.hpp"
#include "filters/resize/resize.hpp"

namespace reelay {
namespace {

using routines::CutShot;

/// The picture, made smaller where the widest shot would shrink it more than `CutShot` can.
Picture within_reach(PassList& passes, const Picture& input, const routines::AimCamera& aim, Size result) {
  const auto side = [](int pixels, float widest, int wanted) {
    return static_cast<int>(std::min<double>(pixels, CutShot::steepest_shrink * wanted / double{widest}));
  };
  const Size size = input.format.size;
  return resized(passes, input,
                 {side(size.width, aim.widest_width, result.width),
                  side(size.height, aim.widest_height, result.height)});
}

CutShot::Axis axis_of(SampleGrid grid, int pixels_in, int pixels_out, float widest) {
  return {static_cast<float>(pixels_in), static_cast<float>(pixels_out), static_cast<float>(grid.step),
          static_cast<float>(grid.offset), widest};
}

Picture add_follow(PassList& passes, const Step& step, const Picture& input) {
  const Size size = with_both_sides(step.size("size"), input.format.display_aspect());
  const double narrowing = static_cast<double>(size.width) / size.height / input.format.display_aspect();
  const routines::AimCamera aim{static_cast<float>(std::min(1.0, narrowing)),
                                static_cast<float>(std::min(1.0, 1 / narrowing)),
                                static_cast<float>(1 / step.number("zoom"))};
  Routine aiming = Routine::of(aim, {known_faces(passes, input, usual_detail, "follow")});
  aiming.remembers = true;
  const PlaneRef camera = passes.add("aim", aiming, record_plane<routines::Camera>());

  const Picture source = within_reach(passes, input, aim, size);
  const FrameFormat& from = source.format;
  Picture output = source;
  output.format.size = size;
  output.format.pixel_aspect = {};
  output.faces.reset();
  for (int c = 0; c < from.pixels.components(); ++c) {
    const Plane result{output.format.component_size(c), from.pixels.max_code()};
    const CutShot cut{axis_of(grid_across(from, c), from.size.width, size.width, aim.widest_width),
                      axis_of(grid_down(from, c), from.size.height, size.height, aim.widest_height),
                      result.max_code};
    Routine cutting =
        Routine::of(cut, {source.planes[c], camera}, routines::teams_for(result.size, CutShot::part));
    cutting.reads_other_rows = true;
    output.planes[c] = passes.add("follow", cutting, result);
  }
  return output;
}

}  // namespace

FilterDescriptor follow_filter() {
  return {.name = "follow",
          .help = "Pans and zooms so that the faces stay framed",
          .example = "follow=1080x1920",
          .parameters = {{"size",
                          "WxH of the result; with one side left out, the other follows the picture's shape",
                          SizeKind{}, Size{1280, 720}, true},
                         {"zoom", "How many times closer than the widest shot it may go", NumberKind{1, 8, 4},
                          2.0}},
          .add_passes = add_follow,
          .takes_any_size = true,
          .keeps_apostrophes = true,
          .models = {&face_model()}};
}

}  // namespace reelay

#include "filters/background/background.hpp"

#include <algorithm>

#include "filters/background/behind.hpp"
#include "filters/background/draw_matte_routine.hpp"
#include "filters/background/room_weight_settings.hpp"
#include "filters/background/steady_mask_routine.hpp"
#include "filters/background/unweigh_settings.hpp"
#include "filters/blur/gaussian.hpp"
#include "filters/people/models.hpp"
#include "filters/people/networks.hpp"
#include "filters/resize/interpolation.hpp"

namespace reelay {
namespace {

/// Enough for the face of anybody who is near enough for the person mask.
constexpr int presence_detail = 320;

/// Grey stands for all three.
std::vector<PlaneRef> with_colors(std::vector<PlaneRef> planes, const Picture& picture) {
  for (int c = 0; c < 3; ++c)
    planes.push_back(picture.planes[std::min(c, picture.format.pixels.color_components() - 1)]);
  return planes;
}

/// The person mask, steadied, and empty while nobody is there.
PlaneRef steady_mask(PassList& passes, const Thumbnail& small, const PlaneRef& faces) {
  using routines::SteadyMask;
  const PlaneRef mask = person_mask(passes, small);
  const auto [red, green, blue] = small.rgb;
  Routine judging = Routine::of(routines::JudgePresence{likely_face}, {mask, red, green, blue, faces});
  judging.remembers = true;
  const PlaneRef presence = passes.add("presence", judging, record_plane<routines::Presence>());
  Routine steadying =
      Routine::of(SteadyMask{}, {mask, green, presence}, routines::teams_for(mask.size, SteadyMask::part));
  steadying.remembers = true;
  return passes.add("steady", steadying, {{mask.size.width, 2 * mask.size.height}, 1, true})
      .cropped({}, mask.size);
}

PlaneRef matte_of(PassList& passes, const Picture& input, const Thumbnail& small, const PlaneRef& mask) {
  using routines::DrawMatte;
  using routines::EdgeRules;
  const PixelFormat& pixels = input.format.pixels;
  const Size size = input.format.size;
  EdgeRules edges;
  for (int c = 0; c < pixels.color_components(); ++c)
    edges.scale[c] = (pixels.is_chroma(c)          ? 2
                      : pixels.model == Model::rgb ? 0.6F
                                                   : 1) /
                     static_cast<float>(pixels.max_code());
  const PlaneRef rules = passes.add(
      "edges",
      Routine::of(edges, with_colors({mask}, small.picture), routines::teams_for(mask.size, EdgeRules::part)),
      {.size = {4 * mask.size.width, mask.size.height}, .exact = true});
  const DrawMatte matte{static_cast<float>(mask.size.width) / static_cast<float>(size.width),
                        static_cast<float>(mask.size.height) / static_cast<float>(size.height),
                        {pixels.chroma_step.x / 2, pixels.chroma_step.y / 2},
                        pixels.max_code()};
  return passes.add(
      "matte",
      Routine::of(matte, with_colors({mask, rules}, input), routines::teams_for(size, DrawMatte::part)),
      {size, pixels.max_code()});
}

/// A mean of the room alone around each pixel, made at the thumbnail's size.
std::vector<PlaneRef> blurred_room(PassList& passes, const FrameFormat& format, const Thumbnail& small,
                                   const PlaneRef& mask, double strength) {
  const int max_code = format.pixels.max_code();
  // In the thumbnail's pixels, whose shape is another. Less than 1 would show them.
  const double sigma = 1 + 7 * strength;
  const double stretch = format.display_aspect() * mask.size.height / mask.size.width;
  const Convolution kernel = gaussian_kernel({std::max(sigma * std::min(1 / stretch, 1.0), 1.0),
                                              std::max(sigma * std::min(stretch, 1.0), 1.0)},
                                             8)
                                 .value();

  const PlaneRef weight =
      passes.add("room", Custom{"room_weight", PackedSettings::of(RoomWeightSettings{1e-3F}), {mask}},
                 {mask.size, 1, true});
  const Plane exact{mask.size, max_code, true};
  Custom division{.body = "unweigh",
                  .settings = PackedSettings::of(UnweighSettings{static_cast<float>(max_code)}),
                  .outputs = format.pixels.color_components()};
  Picture sums = small.picture;
  for (int c = 0; c < division.outputs; ++c) {
    const PlaneRef weighed =
        passes.add("room", Mix{sums.planes[c], {{weight}}, {.kind = MixRule::Kind::fade}}, exact);
    sums.planes[c] = passes.add("blur", Convolve{weighed, kernel}, exact);
  }
  division.inputs = with_colors({}, sums);
  division.inputs.push_back(passes.add("blur", Convolve{weight, kernel}, exact));
  std::vector<PlaneRef> room = passes.add_custom("room", division, exact);

  const auto weights = [](int count, SampleGrid grid, int pixels) {
    return interpolation_weights(Interpolation::bilinear,
                                 map_axis({count}, grid, static_cast<double>(count) / pixels));
  };
  for (int c = 0; c < division.outputs; ++c) {
    const Resample enlarge{room[c], weights(mask.size.width, grid_across(format, c), format.size.width),
                           weights(mask.size.height, grid_down(format, c), format.size.height)};
    room[c] = passes.add("enlarge", enlarge, {format.component_size(c), max_code});
  }
  return room;
}

Picture add_background(PassList& passes, const Step& step, const Picture& input) {
  const Thumbnail small = thumbnail_for_person(passes, input);
  const PlaneRef faces = known_faces(passes, input, presence_detail, "background");
  const PlaneRef mask = steady_mask(passes, small, faces);
  Picture output = with_behind(passes, step, input, matte_of(passes, input, small, mask), [&] {
    return blurred_room(passes, input.format, small, mask, step.number("strength"));
  });
  output.faces = faces;
  if (step.choice("behind") == "blur") output.spread_by = "background=blur";
  return output;
}

}  // namespace

FilterDescriptor background_filter() {
  return {.name = "background",
          .help = "Keeps the people, and blurs or replaces the room",
          .example = "background=blur:strength=0.8",
          .parameters = {behind_parameter("blur"), {"strength", "Of the blur", NumberKind{0, 1, 1}, 0.5}},
          .add_passes = add_background,
          .takes_any_size = true,
          .keeps_apostrophes = true,
          .hides = true,
          .models = {&person_model(), &face_model()}};
}

}  // namespace reelay

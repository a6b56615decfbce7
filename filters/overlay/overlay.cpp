#include "filters/overlay/overlay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "filters/overlay/layer.hpp"
#include "filters/placement.hpp"
#include "filters/resize/resize.hpp"
#include "filters/timing.hpp"

namespace reelay {
namespace {

/// In the frame's pixels, which need not be square either.
Size size_in_frame(Size asked, const FrameFormat& picture, const FrameFormat& frame) {
  const double aspect = picture.display_aspect() / frame.pixel_aspect.value();
  if (asked != Size{}) return with_both_sides(asked, aspect);
  const int height = picture.orientation.transpose ? picture.size.width : picture.size.height;
  return {static_cast<int>(std::clamp<double>(std::round(height * aspect), 1, max_side)), height};
}

Picture add_overlay(PassList& passes, const Step& step, const Picture& input) {
  const TimeSpan span = span_of(step);
  const std::string name(step.choice("picture"));
  if (name.empty()) passes.note("overlay has no picture, so it changes nothing");
  const auto picture = passes.input().pictures.find(name);
  if (picture == passes.input().pictures.end()) return input;

  const FrameFormat& frame = input.format;
  const Box place = overlay_place(step, picture->second.format, frame);
  if (place.within(frame.size).empty()) {
    passes.note(
        fmt::format("overlay shows nothing: its picture is outside the {} frame", to_string(frame.size)));
    return input;
  }
  if (!span.meets(passes.input().span))
    passes.note("overlay shows nothing: no frame lies between its start and its end");
  std::optional<ValueId> opacity;
  if (const auto most = static_cast<float>(step.number("opacity")); most < 1 || span != all_the_time)
    opacity =
        passes.add_value([=](const FrameTimes& times) { return span.holds(times.own.from) ? most : 0; });
  return laid_over(passes, "overlay", layer_of(passes, name, span, place, frame), input, opacity);
}

}  // namespace

Box overlay_place(const Step& step, const FrameFormat& picture, const FrameFormat& frame) {
  return anchor_of(step).place(size_in_frame(step.size("size"), picture, frame), frame.size);
}

FilterDescriptor overlay_filter() {
  std::vector<Parameter> parameters{
      {"picture", "A video follows the input's clock and loops; a live source gives its newest frame",
       FileKind{.extension = "picture or video", .is_picture = true}, "", true}};
  add_placement_parameters(parameters, "top-left");
  parameters.push_back({"size", "WxH; with one side left out, the other follows the picture's shape",
                        SizeKind{.may_be_own = true}, Size{}});
  parameters.push_back({"opacity", "Beside the picture's own alpha", NumberKind{0, 1, 1}, 1.0});
  add_span_parameters(parameters);
  return {.name = "overlay",
          .help = "Lays a still, a video or a camera over the picture",
          .example = "overlay=logo.png:at=top-right:x=40:y=40",
          .parameters = parameters,
          .add_passes = add_overlay,
          .keeps_apostrophes = true};
}

}  // namespace reelay

#include "filters/redact/redact.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "filters/color/light.hpp"
#include "filters/framing.hpp"
#include "filters/rectangle.hpp"
#include "filters/timing.hpp"

namespace reelay {
namespace {

/// Too few to read or to recognise a face by, however large the rectangle is.
constexpr int most_cells_a_side = 4;
constexpr int smallest_cell = 16;

/// The mean of each cell, spread over that cell.
PlaneRef mosaic(PassList& passes, const PlaneRef& part, Size cells) {
  const auto means = [](int size, int count) {
    const AxisMap map = map_axis({size}, {count}, static_cast<double>(size) / count);
    const double reach = (map.scale + 1) / 2;
    return sample_kernel(map, reach, [=](double distance) { return std::min(reach - distance, 1.0); });
  };
  const auto spread = [](int size, int count) {
    return nearest_weights(map_axis({count}, {size}, static_cast<double>(count) / size));
  };
  const Size size = part.size;
  // In two steps, because a GPU has few threads for few results.
  constexpr int parts = 16;
  PlaneRef coarse = part;
  for (const Size next : {Size{cells.width * parts, cells.height * parts}, cells}) {
    if (next.width > coarse.size.width || next.height > coarse.size.height) continue;
    coarse = passes.resample(
        "redact", {coarse, means(coarse.size.width, next.width), means(coarse.size.height, next.height)},
        next != cells);
  }
  return passes.resample("redact",
                         {coarse, spread(size.width, cells.width), spread(size.height, cells.height)});
}

Picture add_redact(PassList& passes, const Step& step, const Picture& given) {
  const FrameFormat& format = given.format;
  const TimeSpan span = span_of(step);
  const Box box = rectangle_of(step, format.size);
  const std::string hint = hint_at_order(step, format.size);
  if (box.empty()) {
    passes.note(fmt::format("redact hides nothing: its rectangle is outside the {} picture{}",
                            to_string(format.size), hint));
    return given;
  }
  if (!hint.empty()) passes.note(fmt::format("redact hides only {}{}", to_string(box.size()), hint));
  if (!span.meets(passes.input().span))
    passes.note("redact hides nothing: no frame lies between its start and its end");
  if (!given.spread_by.empty()) {
    passes.note(fmt::format("{} has carried the picture beyond redact's rectangle; put redact before it",
                            given.spread_by));
  }
  Picture input = given;
  std::optional<ValueId> hides;
  if (span != all_the_time) {
    // A frame may stay on the screen for longer than it says, and filters may have mixed others into it.
    if (span.from != all_the_time.from) input = passes.begin_segment(given, {.awaits_next = true})[0];
    hides =
        passes.add_value([span](const FrameTimes& frame) { return span.meets(frame.shown) ? 1.0F : 0.0F; });
  }
  const auto color = read_color(step.choice("fill"));
  const auto cells = [](int pixels) { return std::clamp(pixels / smallest_cell, 1, most_cells_a_side); };

  Picture output = input;
  for (int c = 0; c < format.pixels.components(); ++c) {
    // Every chroma sample that touches the rectangle, or has been interpolated from such a one, is hidden.
    const Point step_of{grid_across(format, c).step, grid_down(format, c).step};
    const Box touched = Box{box.left / step_of.x, box.top / step_of.y, ceil_div(box.right, step_of.x),
                            ceil_div(box.bottom, step_of.y)}
                            .grown(format.pixels.is_chroma(c) ? input.chroma_reach : Point{})
                            .within(input.planes[c].size);
    const Point corner{touched.left, touched.top};
    const Size size{touched.width(), touched.height()};
    const PlaneRef cover = color ? passes.add("redact", Copy{.fill = codes_of(format, *color)[c]},
                                              {size, format.pixels.max_code()})
                                 : mosaic(passes, input.planes[c].cropped(corner, size),
                                          {cells(box.width()), cells(box.height())});
    const Copy copy{.input = cover, .at = corner, .background = input.planes[c], .opacity = hides};
    output.planes[c] = passes.add("redact", copy, {input.planes[c].size, format.pixels.max_code()});
  }
  return output;
}

}  // namespace

FilterDescriptor redact_filter() {
  std::vector<Parameter> parameters = rectangle_parameters({40, 40, 280, 200});
  parameters.push_back(
      {"fill", "A colour, or a mosaic of at most 4 by 4 cells", ColorKind{{"mosaic"}}, "black"});
  add_span_parameters(parameters);
  return {.name = "redact",
          .help = "Hides a rectangle, given as X:Y:W:H, beyond recovery",
          .example = "redact=440:120:400:180:fill=mosaic",
          .parameters = parameters,
          .add_passes = add_redact,
          .takes_rectangle = true,
          .hides = true};
}

}  // namespace reelay

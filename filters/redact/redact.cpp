#include "filters/redact/redact.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "filters/color/color_matrix.hpp"
#include "filters/framing.hpp"
#include "filters/rectangle.hpp"

namespace reelay {
namespace {

constexpr double latest_second = 1'000'000;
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

Picture add_redact(PassList& passes, const Step& step, const Picture& input) {
  const FrameFormat& format = input.format;
  const TimeSpan span{step.number("start"), step.number("end")};
  if (span.to <= span.from) throw Error(Fault::usage, "redact: the end must come after the start");
  const Box box = rectangle_of(step, format.size);
  if (box.width() == 0 || box.height() == 0) {
    passes.note(
        fmt::format("redact hides nothing: its rectangle is outside the {} picture", to_string(format.size)));
    return input;
  }
  const auto color = read_color(step.choice("fill"));
  const auto cells = [](int pixels) { return std::clamp(pixels / smallest_cell, 1, most_cells_a_side); };

  Picture output = input;
  for (int c = 0; c < format.pixels.components(); ++c) {
    // Every chroma sample that touches the rectangle is hidden.
    const Point step_of{grid_across(format, c).step, grid_down(format, c).step};
    const Point corner{box.left / step_of.x, box.top / step_of.y};
    const Size size{ceil_div(box.right, step_of.x) - corner.x, ceil_div(box.bottom, step_of.y) - corner.y};
    const PlaneRef cover = color ? passes.add("redact", Copy{.fill = codes_of(format, *color)[c]},
                                              {size, format.pixels.max_code()})
                                 : mosaic(passes, input.planes[c].cropped(corner, size),
                                          {cells(box.width()), cells(box.height())});
    Copy copy{.input = cover, .at = corner, .background = input.planes[c]};
    if (span.from > 0 || span.to < latest_second) copy.during = span;
    output.planes[c] = passes.add("redact", copy, {input.planes[c].size, format.pixels.max_code()});
  }
  return output;
}

}  // namespace

FilterDescriptor redact_filter() {
  std::vector<Parameter> parameters = rectangle_parameters({40, 40, 280, 200});
  parameters.push_back(
      {"fill", "A colour, or a mosaic of at most 4 by 4 cells", ColorKind{{"mosaic"}}, "black"});
  parameters.push_back({"start", "From this second of the input on", NumberKind{0, latest_second, 600}, 0.0});
  parameters.push_back({"end", "Up to this second", NumberKind{0, latest_second, 600}, latest_second});
  return {.name = "redact",
          .help = "Hides a rectangle, given as X:Y:W:H, beyond recovery",
          .example = "redact=440:120:400:180:fill=mosaic",
          .parameters = parameters,
          .add_passes = add_redact,
          .takes_rectangle = true};
}

}  // namespace reelay

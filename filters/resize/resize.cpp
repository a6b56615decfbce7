#include "filters/resize/resize.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "filters/core/passes/pass_list.hpp"

namespace reelay {
namespace {

/// The share of the input that the output shows along each axis, around the middle.
struct Shown {
  double across = 1;
  double down = 1;
};

Picture scaled(PassList& passes, const Picture& input, Size size, Interpolation method, Shown shown) {
  const FrameFormat& from = input.format;
  Picture output = input;
  output.format.size = size;
  if (std::min(shown.across, shown.down) < 0.99) output.faces.reset();
  const auto weights = [&](SampleGrid source, SampleGrid target, int pixels, int new_pixels, double share) {
    return interpolation_weights(
        method, map_axis(source, target, pixels * share / new_pixels, pixels * (1 - share) / 2));
  };
  for (int c = 0; c < from.pixels.components(); ++c) {
    output.planes[c] = passes.resample("resize", {input.planes[c],
                                                  weights(grid_across(from, c), grid_across(output.format, c),
                                                          from.size.width, size.width, shown.across),
                                                  weights(grid_down(from, c), grid_down(output.format, c),
                                                          from.size.height, size.height, shown.down)});
  }
  return output;
}

double nearest_even(double length) { return std::max(2.0, 2 * std::round(length / 2)); }

int derived_side(double length) {
  const double side = nearest_even(length);
  if (side > max_side) {
    throw Error(
        Fault::usage,
        fmt::format("the other side of a size would be {:.0f} pixels, and the limit is {}", side, max_side));
  }
  return static_cast<int>(side);
}

/// What is asked for, made smaller where it would enlarge the picture.
Size without_enlarging(Size asked, const FrameFormat& from, std::string_view fit) {
  const bool both_sides = asked.area() != 0;
  if (both_sides && fit == "exact")
    return {std::min(asked.width, from.size.width), std::min(asked.height, from.size.height)};
  const double width = std::max(1.0, std::round(from.size.width * from.pixel_aspect.value()));
  const double height = from.size.height;
  if (!both_sides || fit == "inside") {
    return {static_cast<int>(std::min<double>(asked.width, width)), std::min(asked.height, from.size.height)};
  }
  if (asked.width <= width && asked.height <= height) return asked;
  return size_inside({static_cast<int>(std::min<double>(width, max_side)), from.size.height},
                     static_cast<double>(asked.width) / asked.height);
}

Picture add_resize(PassList& passes, const Step& step, const Picture& input) {
  const auto method = static_cast<Interpolation>(step.choice_index("method"));
  const std::string_view fit = step.choice("fit");
  Size size = step.size("size");
  if (step.choice("enlarge") == "no") size = without_enlarging(size, input.format, fit);

  const double aspect = input.format.display_aspect();
  if (size.area() == 0) {
    size = with_both_sides(size, aspect);
  } else if (fit == "inside") {
    size = size_inside(size, aspect);
  } else {
    return fit == "cover" ? covering(passes, input, size, method) : resized(passes, input, size, method);
  }
  Picture output = resized(passes, input, size, method);
  output.format.pixel_aspect = {};
  return output;
}

}  // namespace

Picture resized(PassList& passes, const Picture& input, Size size, Interpolation method) {
  const FrameFormat& from = input.format;
  Picture output = scaled(passes, input, size, method, {});
  output.format.pixel_aspect = reduced(std::int64_t{from.pixel_aspect.num} * from.size.width * size.height,
                                       std::int64_t{from.pixel_aspect.den} * from.size.height * size.width);
  return output;
}

Picture covering(PassList& passes, const Picture& input, Size size, Interpolation method) {
  const double narrowing = static_cast<double>(size.width) / size.height / input.format.display_aspect();
  Picture output =
      scaled(passes, input, size, method, {std::min(1.0, narrowing), std::min(1.0, 1 / narrowing)});
  output.format.pixel_aspect = {};
  return output;
}

Size with_both_sides(Size size, double aspect) {
  if (size.width == 0) return {derived_side(size.height * aspect), size.height};
  return {size.width, size.height == 0 ? derived_side(size.width / aspect) : size.height};
}

Size size_inside(Size box, double aspect) {
  const auto side = [](double length, int limit) {
    return static_cast<int>(std::min<double>(nearest_even(length), std::max(1, limit / 2 * 2)));
  };
  return {side(box.height * aspect, box.width), side(box.width / aspect, box.height)};
}

FilterDescriptor resize_filter() {
  return {.name = "resize",
          .help = "Scales the picture, without aliasing",
          .example = "resize=x720:method=lanczos",
          .parameters = {{"size", "WxH; with one side left out, the other follows the picture's shape",
                          SizeKind{}, Size{1280, 720}, true},
                         {"method", "The kernel; lanczos is the sharpest",
                          ChoiceKind{{"nearest", "bilinear", "bicubic", "lanczos"}}, "bicubic"},
                         {"fit", "Take WxH as it is, fit inside it, or fill it and cut off the rest",
                          ChoiceKind{{"exact", "inside", "cover"}}, "exact"},
                         {"enlarge", "Whether a smaller picture grows", ChoiceKind{{"yes", "no"}}, "yes"}},
          .add_passes = add_resize,
          .takes_any_size = true};
}

}  // namespace reelay

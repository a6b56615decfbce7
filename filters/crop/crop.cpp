#include "filters/crop/crop.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "filters/framing.hpp"
#include "filters/rectangle.hpp"

namespace reelay {
namespace {

Picture add_crop(PassList& passes, const Step& step, const Picture& input) {
  const Box box = rectangle_of(step, input.format.size);
  const Size size{box.width(), box.height()};
  const std::string hint = hint_at_order(step, input.format.size);
  if (size.area() == 0) {
    throw Error(Fault::usage,
                fmt::format("crop: X:Y:W:H starts at {}:{}, which is outside the {} picture{}",
                            step.integer("x"), step.integer("y"), to_string(input.format.size), hint));
  }
  if (size != Size{step.integer("width"), step.integer("height")}) {
    passes.note(fmt::format("crop reaches beyond the {} picture, so it gives {}",
                            to_string(input.format.size), to_string(size)));
  }
  if (!hint.empty()) passes.note(fmt::format("crop keeps only {}{}", to_string(size), hint));
  return cropped(passes, input, box);
}

}  // namespace

FilterDescriptor crop_filter() {
  return {.name = "crop",
          .help = "Keeps a rectangle, given as X:Y:W:H",
          .example = "crop=320:180:640:360",
          .parameters = rectangle_parameters({0, 0, 640, 360}),
          .add_passes = add_crop,
          .takes_rectangle = true};
}

}  // namespace reelay

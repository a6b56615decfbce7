#include "filters/flip/flip.hpp"

#include "filters/framing.hpp"

namespace reelay {
namespace {

Picture add_flip(PassList& passes, const Step& step, const Picture& input) {
  const std::string_view direction = step.choice("direction");
  return turned(passes, input, {.flip_x = direction != "vertical", .flip_y = direction != "horizontal"});
}

}  // namespace

FilterDescriptor flip_filter() {
  return {.name = "flip",
          .help = "Mirrors the picture",
          .example = "flip=horizontal",
          .parameters = {{"direction", "Horizontal swaps left and right",
                          ChoiceKind{{"horizontal", "vertical", "both"}}, "horizontal"}},
          .add_passes = add_flip};
}

}  // namespace reelay

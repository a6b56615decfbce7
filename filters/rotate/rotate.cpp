#include "filters/rotate/rotate.hpp"

#include <array>

#include "filters/framing.hpp"

namespace reelay {
namespace {

Picture add_rotate(PassList& passes, const Step& step, const Picture& input) {
  constexpr std::array<Orientation, 4> turns{{{},
                                              {.transpose = true, .flip_x = true},
                                              {.flip_x = true, .flip_y = true},
                                              {.transpose = true, .flip_y = true}}};
  constexpr std::array quarters{1, 2, 3, 3, 0};
  return turned(passes, input, turns.at(quarters.at(step.choice_index("degrees"))));
}

}  // namespace

FilterDescriptor rotate_filter() {
  return {.name = "rotate",
          .help = "Turns the picture by quarters",
          .example = "rotate=90",
          .parameters = {{"degrees", "Clockwise", ChoiceKind{{"90", "180", "270", "-90", "0"}}, "90"}},
          .add_passes = add_rotate};
}

}  // namespace reelay

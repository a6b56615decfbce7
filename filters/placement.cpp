#include "filters/placement.hpp"

#include <string>

namespace reelay {

void add_placement_parameters(std::vector<Parameter>& parameters, std::string_view initial_anchor) {
  const ChoiceKind anchors{
      {"top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", "bottom-right"}};
  const auto pixels = [](double usual_most) {
    return NumberKind{
        .least = -max_side, .most = max_side, .usual_most = usual_most, .whole = true, .usual_least = 0};
  };
  parameters.push_back({"at", "Where in the frame", anchors, std::string(initial_anchor)});
  parameters.push_back({"x", "Pixels inward from there; from the middle, to the right", pixels(1920), 0.0});
  parameters.push_back({"y", "Likewise; from the middle, downward", pixels(1080), 0.0});
}

Box placement_of(const Step& step, Size size, Size picture) {
  const auto start = [](std::size_t side, int room, int inward) {
    return side == 0 ? inward : side == 1 ? (room >> 1) + inward : room - inward;
  };
  const std::size_t anchor = step.choice_index("at");
  const int left = start(anchor % 3, picture.width - size.width, step.integer("x"));
  const int top = start(anchor / 3, picture.height - size.height, step.integer("y"));
  return {left, top, left + size.width, top + size.height};
}

}  // namespace reelay

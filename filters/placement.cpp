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

Box Anchor::place(Size size, Size picture) const {
  const auto start = [](int from, int room, int offset) {
    return from == 0 ? offset : from == 1 ? (room >> 1) + offset : room - offset;
  };
  const int left = start(side.x, picture.width - size.width, inward.x);
  const int top = start(side.y, picture.height - size.height, inward.y);
  return {left, top, left + size.width, top + size.height};
}

Anchor anchor_of(const Step& step) {
  const auto at = static_cast<int>(step.choice_index("at"));
  return {{at % 3, at / 3}, {step.integer("x"), step.integer("y")}};
}

}  // namespace reelay

#include "filters/core/passes/pass.hpp"

#include <utility>

namespace reelay {

PlaneRef PlaneRef::cropped(Point corner, Size part) const {
  PlaneRef result = *this;
  result.origin.x += corner.x * across.x + corner.y * down.x;
  result.origin.y += corner.x * across.y + corner.y * down.y;
  result.size = part;
  return result;
}

PlaneRef PlaneRef::oriented(Orientation turn) const {
  PlaneRef result = *this;
  if (turn.transpose) {
    std::swap(result.across, result.down);
    std::swap(result.size.width, result.size.height);
  }
  const Size turned = result.size;
  result = result.cropped({turn.flip_x ? turned.width - 1 : 0, turn.flip_y ? turned.height - 1 : 0}, turned);
  if (turn.flip_x) result.across = {-result.across.x, -result.across.y};
  if (turn.flip_y) result.down = {-result.down.x, -result.down.y};
  return result;
}

int count_outputs(const Operation& operation) {
  if (std::holds_alternative<Inference>(operation)) return 2;
  if (const auto* recolor = std::get_if<Recolor>(&operation)) return recolor->outputs;
  const auto* custom = std::get_if<Custom>(&operation);
  return custom != nullptr ? custom->outputs : 1;
}

std::vector<PlaneRef> inputs_of(const Operation& operation) {
  std::vector<PlaneRef> inputs;
  for_each_input(operation, [&](const PlaneRef& input) { inputs.push_back(input); });
  return inputs;
}

}  // namespace reelay

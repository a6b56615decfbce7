#include "filters/pass.hpp"

#include <utility>

#include "filters/overloaded.hpp"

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

std::vector<PlaneRef> inputs_of(const Operation& operation) {
  using Refs = std::vector<PlaneRef>;
  return std::visit(Overloaded{[](const Copy& copy) { return copy.input ? Refs{*copy.input} : Refs{}; },
                               [](const Mix& mix) {
                                 Refs refs{mix.own};
                                 for (const Mix::Term& term : mix.others) refs.push_back(term.plane);
                                 return refs;
                               },
                               [](const auto& single) { return Refs{single.input}; }},
                    operation);
}

}  // namespace reelay

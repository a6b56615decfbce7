#include "ui/model/marking.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "filters/rectangle.hpp"

namespace reelay::ui {

std::optional<Chain> chain_before(const Draft& draft, int slot_id) {
  const auto slot = std::ranges::find(draft.slots, slot_id, &Slot::id);
  if (slot == draft.slots.end()) return std::nullopt;
  return Draft{{draft.slots.begin(), slot}}.chain();
}

Box rectangle_on_screen(const Step& step, Size picture, const Box& place) {
  const auto on_screen = [&](int x, int y) {
    return place.min + Vec{place.width() * static_cast<float>(x) / static_cast<float>(picture.width),
                           place.height() * static_cast<float>(y) / static_cast<float>(picture.height)};
  };
  const reelay::Box box = rectangle_of(step, picture);
  return {on_screen(box.left, box.top), on_screen(box.right, box.bottom)};
}

std::optional<Step> with_rectangle(Step step, Size picture, const Box& place, Vec from, Vec to) {
  const auto edge = [](double share, double pixels) {
    return share <= 0 ? 0 : std::min(2 * std::round(share * pixels / 2), pixels);
  };
  const auto column = [&](float x) {
    return edge((x - place.min.x) / std::max(place.width(), 1.0F), picture.width);
  };
  const auto row = [&](float y) {
    return edge((y - place.min.y) / std::max(place.height(), 1.0F), picture.height);
  };
  const double width = std::abs(column(to.x) - column(from.x));
  const double height = std::abs(row(to.y) - row(from.y));
  if (width == 0 || height == 0) return std::nullopt;
  std::ranges::copy(std::array{column(std::min(from.x, to.x)), row(std::min(from.y, to.y)), width, height},
                    step.values.begin());
  return step;
}

}  // namespace reelay::ui

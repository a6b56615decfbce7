#include "ui/model/marking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "filters/overlay/overlay.hpp"
#include "filters/placement.hpp"
#include "filters/text/text.hpp"

namespace reelay::ui {
namespace {

/// One side of a box that is being resized: it grows from `fixed`, in `direction` or with 0 in both.
struct Reach {
  Reach(float low, float high, int edge, float offset, std::optional<float> limit) {
    fixed = edge == 0 ? (low + high) / 2 : edge > 0 ? low : high;
    const float pulled = (edge > 0 ? high : low) + offset;
    direction = edge == 0 ? 0.0F : std::copysign(1.0F, pulled - fixed);
    length = edge == 0 ? high - low : std::abs(pulled - fixed);
    if (limit)
      room = edge == 0 ? 2 * std::min(fixed, *limit - fixed) : direction > 0 ? *limit - fixed : fixed;
    length = std::min(length, room);
  }

  float start() const { return fixed + (direction - 1) * length / 2; }

  float fixed, direction, length;
  float room = max_side;
};

float nearest_even(float value) { return 2 * std::round(value / 2); }

Step with_rectangle(Step step, const Box& from, const Box& to, Vec frame) {
  const bool only_moves = (to.size() - from.size()).length() < 0.01F;
  const Vec size = only_moves ? from.size()
                              : Vec{std::min(std::max(nearest_even(to.width()), 2.0F), frame.x),
                                    std::min(std::max(nearest_even(to.height()), 2.0F), frame.y)};
  set_rectangle(step, Box::at({std::clamp(nearest_even(to.min.x), 0.0F, frame.x - size.x),
                               std::clamp(nearest_even(to.min.y), 0.0F, frame.y - size.y)},
                              size));
  return step;
}

/// Gives an overlay or a text about that size.
void resize_layer(Step& step, const Box& from, Vec size, Size frame) {
  if (step.filter->name == "text") {
    set_number(step, "size",
               std::max(4.0F, static_cast<float>(line_height(step, frame)) * size.y / from.height()));
    return;
  }
  const auto side = [](float length) {
    return std::clamp(static_cast<int>(std::lround(length)), 2, max_side);
  };
  const Size old = step.size("size");
  const bool keeps_shape = old.area() == 0 && std::abs(size.x * from.height() / from.width() - size.y) < 1;
  step.values[&step.value("size") - step.values.data()] = Size{side(size.x), keeps_shape ? 0 : side(size.y)};
}

Box place_of(const Step& step, const FrameFormat& frame, const ChainInput& input) {
  if (step.filter->takes_rectangle) return rectangle_in(step, frame.size);
  if (step.filter->name == "text")
    return box_of(text_place(step, frame, input.slates.empty() ? Slate{} : input.slates[0]));
  const auto picture = input.pictures.find(std::string(step.choice("picture")));
  return picture == input.pictures.end() ? Box{} : box_of(overlay_place(step, picture->second.format, frame));
}

}  // namespace

std::optional<float> Marking::aspect(const Box& box, const FrameFormat& frame) const {
  constexpr std::array<double, shapes.size()> aspects{0, 0, 16.0 / 9, 4.0 / 3, 1, 9.0 / 16};
  if (shape == locked && !box.empty()) return box.width() / box.height();
  if (shape <= locked) return std::nullopt;
  return static_cast<float>(aspects.at(shape) / frame.pixel_aspect.value());
}

void set_number(Step& step, std::string_view name, double value) {
  const auto parameter = std::ranges::find(step.filter->parameters, name, &Parameter::name);
  const auto& kind = std::get<NumberKind>(parameter->kind);
  step.values[parameter - step.filter->parameters.begin()] =
      std::clamp(std::round(value), kind.least, kind.most) + 0.0;  // Adding 0 turns -0 into 0.
}

bool has_handles(const FilterDescriptor& filter) {
  return filter.takes_rectangle || filter.name == "overlay" || filter.name == "text";
}

Box ChainLayout::place(std::size_t index) const {
  const auto [known, is_new] = places_.try_emplace(index);
  try {
    if (is_new) known->second = place_of(draft.slots[index].step, geometry.format(index), input);
  } catch (const Error&) {
    return {};  // A bypassed filter has not been checked.
  }
  return known->second;
}

Box dragged(const Grip& grip, Vec offset, std::optional<float> aspect, std::optional<Vec> limits) {
  const auto& [box, edges] = grip;
  if (edges == Point{}) {
    Vec corner = box.min + offset;
    if (limits) {
      corner = {std::max(std::min(corner.x, limits->x - box.width()), 0.0F),
                std::max(std::min(corner.y, limits->y - box.height()), 0.0F)};
    }
    return Box::at(corner, box.size());
  }
  Reach across(box.min.x, box.max.x, edges.x, offset.x, limits ? std::optional(limits->x) : std::nullopt);
  Reach down(box.min.y, box.max.y, edges.y, offset.y, limits ? std::optional(limits->y) : std::nullopt);
  if (aspect) {
    const float wanted = std::max(edges.x != 0 ? across.length : 0, edges.y != 0 ? down.length * *aspect : 0);
    across.length = std::min({wanted, across.room, down.room * *aspect});
    down.length = across.length / *aspect;
  }
  return Box::at({across.start(), down.start()}, {across.length, down.length});
}

Step placed(Step step, const Box& from, const Box& to, Size frame) {
  if (step.filter->takes_rectangle) return with_rectangle(std::move(step), from, to, vec_of(frame));
  if (from.empty()) return step;
  if ((to.size() - from.size()).length() >= 0.01F) resize_layer(step, from, to.size(), frame);
  // A new size leaves the anchor's point where it was.
  const Anchor anchor = anchor_of(step);
  const Vec pivot = box_of(anchor.place({}, frame)).min;
  const Vec shift = to.min - Vec{pivot.x + (from.min.x - pivot.x) * to.width() / from.width(),
                                 pivot.y + (from.min.y - pivot.y) * to.height() / from.height()};
  set_number(step, "x", step.number("x") + (anchor.side.x == 2 ? -shift.x : shift.x));
  set_number(step, "y", step.number("y") + (anchor.side.y == 2 ? -shift.y : shift.y));
  return step;
}

std::string color_at(const Frame& picture, Vec place) {
  constexpr int reach = 2;
  const auto [width, height] = picture.format.size;
  const cv::Mat pixels(height, width, CV_8UC4, picture.view.data[0], picture.view.pitch[0]);
  const cv::Point center(std::clamp(static_cast<int>(place.x * static_cast<float>(width)), 0, width - 1),
                         std::clamp(static_cast<int>(place.y * static_cast<float>(height)), 0, height - 1));
  const cv::Rect around(center.x - reach, center.y - reach, 2 * reach + 1, 2 * reach + 1);
  cv::Scalar mean = cv::mean(pixels(around & cv::Rect(0, 0, width, height)));
  if (picture.format.pixels.packing == Packing::bgra) std::swap(mean[0], mean[2]);
  return fmt::format("#{:02x}{:02x}{:02x}", std::lround(mean[0]), std::lround(mean[1]), std::lround(mean[2]));
}

}  // namespace reelay::ui

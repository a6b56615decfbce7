#include "ui/model/chain_geometry.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "filters/framing.hpp"
#include "filters/rectangle.hpp"
#include "filters/resize/resize.hpp"
#include "pipeline/plan/planner.hpp"

namespace reelay::ui {
namespace {

Vec swapped_if(bool swaps, Vec place) { return swaps ? Vec{place.y, place.x} : place; }
Vec times(Vec a, Vec b) { return {a.x * b.x, a.y * b.y}; }

Warp turning(Orientation turn) {
  return {turn.transpose,
          {turn.flip_x ? -1.0F : 1.0F, turn.flip_y ? -1.0F : 1.0F},
          {turn.flip_x ? 1.0F : 0.0F, turn.flip_y ? 1.0F : 0.0F}};
}

bool only_scales(const Step& step) { return step.filter->name == "resize" && step.choice("fit") != "cover"; }
bool unfixes_places(const Step& step) {
  return step.filter->name == "follow" || step.filter->join != nullptr;
}

bool has_warp(const Step& step) {
  return std::ranges::count(std::array{"crop", "flip", "rotate", "resize", "pad"}, step.filter->name) > 0;
}

/// Of a step that `has_warp`.
Warp warp_of(const Step& step, const FrameFormat& input, const FrameFormat& output) {
  const std::string_view name = step.filter->name;
  if (only_scales(step)) return {};
  if (name == "crop")
    return Warp::onto(to_pixels(input.size).inverse()(rectangle_in(step, input.size))).inverse();
  if (name == "flip") {
    const std::string_view direction = step.choice("direction");
    return turning({.flip_x = direction != "vertical", .flip_y = direction != "horizontal"});
  }
  if (name == "rotate") {
    Warp warp;
    for (int degrees = std::stoi(std::string(step.choice("degrees"))) + 360; degrees > 0; degrees -= 90)
      warp = warp.then(turning({.transpose = true, .flip_x = true}));
    return warp;
  }
  if (name == "pad") {
    const Size inside = size_inside(output.size, input.display_aspect());
    const Point corner = centred_corner(inside, output.size);
    return Warp::onto(to_pixels(output.size).inverse()(Box::at(vec_of(corner), vec_of(inside))));
  }
  const auto widening = static_cast<float>(input.display_aspect() / output.display_aspect());
  return Warp::onto(Box::around({0.5F, 0.5F}, {std::max(widening, 1.0F), std::max(1 / widening, 1.0F)}));
}

bool is_redaction(const Step& step) { return step.filter->takes_rectangle && step.filter->hides; }

/// The step with every pixel that the area touches. One that has left the picture waits beyond any.
Step covering(Step step, const Box& area, Size picture) {
  constexpr float rounding = 0.02F;
  const Box exact = to_pixels(picture)(area).inset(rounding);
  const Box pixels = Box{{std::floor(exact.min.x), std::floor(exact.min.y)},
                         {std::ceil(exact.max.x), std::ceil(exact.max.y)}}
                         .within({{}, vec_of(picture)});
  set_rectangle(step, pixels.empty() ? Box::at({max_side, 0}, {1, 1}) : pixels);
  return step;
}

}  // namespace

Vec Warp::operator()(Vec place) const { return times(scale, swapped_if(transpose, place)) + offset; }

Warp Warp::then(const Warp& next) const {
  return {transpose != next.transpose, times(next.scale, swapped_if(next.transpose, scale)), next(offset)};
}

Warp Warp::inverse() const {
  const Vec shrink{1 / scale.x, 1 / scale.y};
  return {transpose, swapped_if(transpose, shrink), swapped_if(transpose, times(offset, shrink)) * -1};
}

Warp to_pixels(Size picture) { return {.scale = vec_of(picture)}; }

Box rectangle_in(const Step& step, Size picture) { return box_of(rectangle_of(step, picture)); }

void set_rectangle(Step& step, const Box& pixels) {
  std::ranges::copy(std::array<double, 4>{pixels.min.x, pixels.min.y, pixels.width(), pixels.height()},
                    step.values.begin());
}

ChainGeometry::ChainGeometry(const Draft& draft, const ChainInput& input) {
  ChainPoint point{.format = output_of({}, input).format};
  Chain moving;
  for (const Slot& slot : draft.slots) {
    const Step& step = slot.step;
    points_.push_back(point);
    if (slot.bypassed || !(has_warp(step) || unfixes_places(step))) continue;
    moving.push_back(step);
    const FrameFormat& given = points_.back().format;
    if (has_warp(step)) {
      point.format = output_of({step}, given).format;
      point.from_base = point.from_base.then(warp_of(step, given, point.format));
      continue;
    }
    // `follow` is not planned, as its model may be missing.
    point = {.base = moving};
    point.format.size = step.filter->join != nullptr
                            ? output_of({step}, input).format.size
                            : with_both_sides(step.size("size"), given.display_aspect());
  }
  points_.push_back(point);
}

std::optional<Warp> ChainGeometry::warp(std::size_t from, std::size_t to) const {
  if (points_[from].base != points_[to].base) return std::nullopt;
  return points_[from].from_base.inverse().then(points_[to].from_base);
}

bool has_redaction(const Chain& chain) { return std::ranges::any_of(chain, is_redaction); }

std::string carry_redactions(const Draft& earlier, Draft& draft, const ChainInput& input) {
  if (std::ranges::none_of(draft.slots, is_redaction, &Slot::step)) return "";
  const ChainGeometry was(earlier, input);
  const ChainGeometry is(draft, input);
  std::string news;
  for (std::size_t index = 0; index < draft.slots.size(); ++index) {
    Slot& slot = draft.slots[index];
    const std::optional<std::size_t> old_index = earlier.index_of(slot.id);
    if (!is_redaction(slot.step) || !old_index || earlier.slots[*old_index].step != slot.step) continue;
    const auto& [old_format, old_base, old_warp] = was.points_[*old_index];
    const auto& [format, base, warp] = is.points_[index];
    if (base != old_base) {
      slot.hidden.reset();
      news = "a redaction cannot move with follow or grid; check what it hides, or put it before them";
      continue;
    }
    // What is remembered counts only while it explains the rectangle.
    Box area =
        old_warp.inverse()(to_pixels(old_format.size).inverse()(rectangle_in(slot.step, old_format.size)));
    if (slot.hidden && covering(slot.step, old_warp(*slot.hidden), old_format.size) == slot.step)
      area = *slot.hidden;
    if (area.empty() || (format.size == old_format.size && warp(area) == old_warp(area))) continue;
    slot.hidden = area;
    const Step moved = covering(slot.step, warp(area), format.size);
    if (std::exchange(slot.step, moved) != moved && news.empty())
      news = "the redaction has moved with the picture";
  }
  return news;
}

Chain framing_of(const Chain& chain) {
  Chain framing;
  for (const Step& step : chain) {
    if (step.filter->join != nullptr) {
      framing.clear();
    } else if (unfixes_places(step)) {
      break;
    } else if (has_warp(step)) {
      framing.push_back(step);
    }
  }
  // The comparison should show what these do to the picture.
  while (!framing.empty() && only_scales(framing.back())) framing.pop_back();
  return framing;
}

}  // namespace reelay::ui

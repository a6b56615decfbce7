#include "ui/model/view_geometry.hpp"

#include <algorithm>
#include <cmath>

namespace reelay::ui {
namespace {

float fitted_scale(Vec shape, const Box& area) {
  return std::max(std::min(area.width() / shape.x, area.height() / shape.y), 1e-6F);
}

/// Keeps the picture centred while it is smaller than the area, and over all of the area once it is larger.
float held_center(float center, float picture_side, float area_side) {
  const float margin = std::min(area_side / picture_side / 2, 0.5F);
  return std::clamp(center, margin, 1 - margin);
}

}  // namespace

Box Box::spanning(Vec corner, Vec opposite) {
  return {{std::min(corner.x, opposite.x), std::min(corner.y, opposite.y)},
          {std::max(corner.x, opposite.x), std::max(corner.y, opposite.y)}};
}

bool Box::holds(Vec place) const {
  return place.x >= min.x && place.x < max.x && place.y >= min.y && place.y < max.y;
}

Box Box::within(const Box& other) const {
  const Vec low{std::max(min.x, other.min.x), std::max(min.y, other.min.y)};
  return {low,
          {std::max(low.x, std::min(max.x, other.max.x)), std::max(low.y, std::min(max.y, other.max.y))}};
}

Box Box::rounded() const {
  return {{std::round(min.x), std::round(min.y)}, {std::round(max.x), std::round(max.y)}};
}

Box Box::cut_left(float width, float gap) {
  const Box strip{min, {min.x + width, max.y}};
  min.x = std::min(max.x, strip.max.x + gap);
  return strip;
}

Box Box::cut_right(float width, float gap) {
  const Box strip{{max.x - width, min.y}, max};
  max.x = std::max(min.x, strip.min.x - gap);
  return strip;
}

Box Box::cut_top(float height, float gap) {
  const Box strip{min, {max.x, min.y + height}};
  min.y = std::min(max.y, strip.max.y + gap);
  return strip;
}

Box Box::cut_bottom(float height, float gap) {
  const Box strip{{min.x, max.y - height}, max};
  max.y = std::max(min.y, strip.min.y - gap);
  return strip;
}

Vec display_size(const FrameFormat& format) {
  const auto aspect = static_cast<float>(format.pixel_aspect.value());
  const Vec size{static_cast<float>(format.size.width) * std::max(aspect, 1.0F),
                 static_cast<float>(format.size.height) * std::max(1 / aspect, 1.0F)};
  return format.orientation.transpose ? Vec{size.y, size.x} : size;
}

Box fit_inside(Vec shape, const Box& area) {
  return Box::around(area.center(), shape * fitted_scale(shape, area));
}

Box Viewpoint::place(Vec shape, const Box& area) const {
  const Vec size = shape * (fitted_scale(shape, area) * zoom_);
  const Vec to_center{size.x * held_center(center_.x, size.x, area.width()),
                      size.y * held_center(center_.y, size.y, area.height())};
  return Box::at(area.center() - to_center, size);
}

void Viewpoint::zoom_by(float factor, Vec anchor, Vec shape, const Box& area) {
  constexpr float largest_pixel = 32;
  const float actual_size = 1 / fitted_scale(shape, area);
  const Vec corner = place(shape, area).min;
  const float before = zoom_;
  zoom_ =
      std::clamp(zoom_ * factor, std::min(1.0F, actual_size), std::max(1.0F, actual_size * largest_pixel));
  if (std::abs(zoom_ - 1) < 1e-3F) zoom_ = 1;
  move_to(anchor + (corner - anchor) * (zoom_ / before), shape, area);
}

void Viewpoint::pan_by(Vec offset, Vec shape, const Box& area) {
  move_to(place(shape, area).min + offset, shape, area);
}

void Viewpoint::show_actual_size(Vec shape, const Box& area) { zoom_ = 1 / fitted_scale(shape, area); }

void Viewpoint::move_to(Vec corner, Vec shape, const Box& area) {
  const Vec size = place(shape, area).size();
  const Vec to_center = area.center() - corner;
  center_ = {held_center(to_center.x / size.x, size.x, area.width()),
             held_center(to_center.y / size.y, size.y, area.height())};
}

}  // namespace reelay::ui

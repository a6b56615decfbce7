#pragma once

#include <cmath>

#include "filters/core/picture/frame_format.hpp"

namespace reelay::ui {

/// A place or an extent on the screen.
struct Vec {
  float x = 0;
  float y = 0;

  friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec operator*(Vec a, float factor) { return {a.x * factor, a.y * factor}; }
  float length() const { return std::hypot(x, y); }
  bool operator==(const Vec&) const = default;
};

/// A rectangle on the screen. Layouts are made by cutting strips off one.
struct Box {
  Vec min;
  Vec max;

  static Box at(Vec corner, Vec size) { return {corner, corner + size}; }
  static Box around(Vec center, Vec size) { return at(center - size * 0.5F, size); }
  static Box spanning(Vec corner, Vec opposite);

  bool empty() const { return width() <= 0 || height() <= 0; }
  bool holds(Vec place) const;
  float width() const { return max.x - min.x; }
  float height() const { return max.y - min.y; }
  Vec size() const { return max - min; }
  Vec center() const { return (min + max) * 0.5F; }
  Box inset(float x, float y) const { return {min + Vec{x, y}, max - Vec{x, y}}; }
  Box inset(float margin) const { return inset(margin, margin); }
  /// The same width, and this height around the middle.
  Box with_height(float height) const { return around(center(), {width(), height}); }
  /// Empty if they do not meet.
  Box within(const Box& other) const;
  Box rounded() const;

  // Each returns a strip, and leaves the rest less `gap`.
  Box cut_left(float width, float gap = 0);
  Box cut_right(float width, float gap = 0);
  Box cut_top(float height, float gap = 0);
  Box cut_bottom(float height, float gap = 0);

  bool operator==(const Box&) const = default;
};

inline Vec vec_of(Point point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }
inline Vec vec_of(Size size) { return vec_of(Point{size.width, size.height}); }
inline Box box_of(const reelay::Box& pixels) {
  return Box::at(vec_of(Point{pixels.left, pixels.top}), vec_of(pixels.size()));
}

/// The picture's size in square pixels. One side is stretched, so that no stored pixel is lost.
Vec display_size(const FrameFormat& format);
/// The largest box of this shape in the middle of `area`.
Box fit_inside(Vec shape, const Box& area);

/// Zoom and pan. It holds shares of the picture, so the view stays put when an edit changes the frame's size.
class Viewpoint {
 public:
  /// Where the whole picture lies. It may reach far beyond `area`.
  Box place(Vec shape, const Box& area) const;
  /// What is under `anchor` stays there.
  void zoom_by(float factor, Vec anchor, Vec shape, const Box& area);
  void pan_by(Vec offset, Vec shape, const Box& area);
  /// One pixel of the picture on each of the screen.
  void show_actual_size(Vec shape, const Box& area);
  bool fits() const { return zoom_ == 1; }

 private:
  void move_to(Vec corner, Vec shape, const Box& area);

  float zoom_ = 1;          ///< Relative to the fitted size.
  Vec center_{0.5F, 0.5F};  ///< The point of the picture in the middle of the area, from 0 to 1.
};

}  // namespace reelay::ui

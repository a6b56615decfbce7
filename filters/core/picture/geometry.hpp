#pragma once

#include <cstdint>

namespace reelay {

/// The longest side of any picture, in pixels.
inline constexpr int max_side = 16384;

struct Point {
  int x = 0;
  int y = 0;
  bool operator==(const Point&) const = default;
};

struct Size {
  int width = 0;
  int height = 0;
  constexpr std::int64_t area() const { return std::int64_t{width} * height; }
  bool operator==(const Size&) const = default;
};

/// The columns from `left` up to `right` of the rows from `top` up to `bottom`.
struct Box {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  constexpr int width() const { return right - left; }
  constexpr int height() const { return bottom - top; }
  constexpr Size size() const { return {width(), height()}; }
  constexpr bool empty() const { return width() <= 0 || height() <= 0; }
  constexpr Box grown(Point by) const { return {left - by.x, top - by.y, right + by.x, bottom + by.y}; }
  constexpr Box within(Size size) const {
    return {left < 0 ? 0 : left, top < 0 ? 0 : top, right < size.width ? right : size.width,
            bottom < size.height ? bottom : size.height};
  }
  constexpr Box moved(Point by) const { return {left + by.x, top + by.y, right + by.x, bottom + by.y}; }
  /// Empty if they do not meet.
  constexpr Box shared_with(const Box& other) const {
    return {left < other.left ? other.left : left, top < other.top ? other.top : top,
            right < other.right ? right : other.right, bottom < other.bottom ? bottom : other.bottom};
  }
  constexpr Box joined(const Box& other) const {
    return {left < other.left ? left : other.left, top < other.top ? top : other.top,
            right < other.right ? other.right : right, bottom < other.bottom ? other.bottom : bottom};
  }
  /// Grown to whole chroma samples. It has no negative side.
  constexpr Box aligned(Point step) const {
    return {left / step.x * step.x, top / step.y * step.y, (right + step.x - 1) / step.x * step.x,
            (bottom + step.y - 1) / step.y * step.y};
  }
  bool operator==(const Box&) const = default;
};

struct Ratio {
  int num = 1;
  int den = 1;
  double value() const { return static_cast<double>(num) / den; }
  bool operator==(const Ratio&) const = default;
};

/// num/den in lowest terms, or a close ratio whose terms fit the 16 bits that codecs give them.
Ratio reduced(std::int64_t num, std::int64_t den);

/// What turns a stored picture upright: first the transposition, then the flips.
/// A quarter turn clockwise is `transpose` with `flip_x`.
struct Orientation {
  bool transpose = false;
  bool flip_x = false;
  bool flip_y = false;
  bool operator==(const Orientation&) const = default;
};

template <class T>
constexpr T ceil_div(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up(T value, T multiple) {
  return ceil_div(value, multiple) * multiple;
}

/// Folds any position into [0, size) as `cba|abc|cba`.
constexpr int mirror(int position, int size) {
  while (position < 0 || position >= size) position = position < 0 ? -1 - position : 2 * size - 1 - position;
  return position;
}

}  // namespace reelay

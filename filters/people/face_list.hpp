#pragma once

#include <array>

#include "filters/core/passes/routine.hpp"

namespace reelay::routines {

/// Places and lengths are shares of the picture's sides, so a resize does not change them.
struct Face {
  constexpr float left() const { return x - width / 2; }
  constexpr float right() const { return x + width / 2; }
  constexpr float top() const { return y - height / 2; }
  constexpr float bottom() const { return y + height / 2; }

  float x;  ///< Of its centre.
  float y;
  float width;
  float height;
  float score;
  float age;  ///< Seconds since it was last seen. Negative if it is yet to be seen.
};

/// The area that two faces share, over the area of both.
constexpr float overlap(const Face& one, const Face& other) {
  const float across = least(one.right(), other.right()) - most(one.left(), other.left());
  const float down = least(one.bottom(), other.bottom()) - most(one.top(), other.top());
  if (across <= 0 || down <= 0) return 0;
  return across * down / (one.width * one.height + other.width * other.height - across * down);
}

/// Two boxes that overlap by more are taken for one face.
inline constexpr float same_face_overlap = 0.3F;

struct FaceList {
  static constexpr int capacity = 512;

  constexpr void put(int index, const Face& face) {
    if (index < capacity) faces[index] = face;
  }

  /// If there are too many to list, the whole picture counts as one face, so that none of them shows.
  constexpr void close(int wanted) {
    count = wanted <= capacity ? wanted : 1;
    if (wanted > capacity) faces[0] = {0.5F, 0.5F, 1, 1, 1, 0};
  }

  int count;
  std::array<Face, capacity> faces;
};

}  // namespace reelay::routines

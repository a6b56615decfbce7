#pragma once

#include "filters/people/face_list.hpp"

namespace reelay::routines {

/// Where faces are hidden in one of a picture's planes.
struct FaceCover {
  /// Of a mosaic. Too few to recognise a face by, however large it is.
  static constexpr int cells_a_side = 4;

  /// In samples, and on whole chroma samples. It may reach beyond the plane.
  constexpr Box box_of(const Face& face) const {
    // A face that is not seen may have moved, by about its own size in a second.
    const float reach = 0.5F + margin + least(distance(face.age, 0), 0.5F);
    const auto pairs = [](float share, int pixels) {
      return rounded_down(limited(share, -2.0F, 3.0F) * static_cast<float>(pixels) / 2);
    };
    return {pairs(face.x - face.width * reach, picture.width) * 2 / step.x,
            pairs(face.y - face.height * reach, picture.height) * 2 / step.y,
            (pairs(face.x + face.width * reach, picture.width) + 1) * 2 / step.x,
            (pairs(face.y + face.height * reach, picture.height) + 1) * 2 / step.y};
  }

  Size picture;
  Point step;        ///< Pixels to a sample.
  float margin = 0;  ///< On each side, as a share of the face.
};

}  // namespace reelay::routines

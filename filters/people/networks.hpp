#pragma once

#include <array>
#include <string_view>

#include "filters/core/passes/pass_list.hpp"

// The two networks, as passes.
namespace reelay {

/// The long side that the face detector is given unless a user asks for another.
inline constexpr int usual_detail = 640;

/// What a network is shown of a picture.
struct Thumbnail {
  Picture picture;              ///< In exact planes with chroma for every pixel, and without alpha.
  std::array<PlaneRef, 3> rgb;  ///< In SDR.
};

/// The picture at the person model's size, stretched, with RGB from 0 to 1.
Thumbnail thumbnail_for_person(PassList& passes, const Picture& picture);

/// How likely each pixel of the thumbnail is to show a person.
PlaneRef person_mask(PassList& passes, const Thumbnail& thumbnail);

/// A `FaceList` of the faces that score at least `threshold` when the picture's long side is `detail`.
PlaneRef find_faces(PassList& passes, const Picture& picture, int detail, float threshold);

/// The score from which `known_faces` lists a face, at the most.
inline constexpr float likely_face = 0.5F;

/// The list that the picture comes with, or else a new one. `user` is the filter that asks.
PlaneRef known_faces(PassList& passes, const Picture& picture, int detail, std::string_view user);

}  // namespace reelay

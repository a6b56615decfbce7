#pragma once

#include <string_view>

#include "filters/people/face_list.hpp"

namespace reelay::routines {

/// The part of the picture that is shown. It always lies within the picture.
struct Shot {
  float x;  ///< Of its centre, as a share of the picture's width.
  float y;
  float size;  ///< 1 for the widest.
};

struct Camera {
  Shot shown;
  Shot halfway;  ///< `shown` follows this, and this the goal, so that a move starts and ends gently.
  Shot goal;
  float astray;    ///< Seconds for which the faces have been well off the goal.
  float chasing;   ///< Seconds for which the goal still goes with them.
  float deserted;  ///< Seconds since a face was seen.
};

/// Moves a `Camera` as an operator would, by the `FaceList` that is its input.
struct AimCamera {
  static constexpr std::string_view name = "aim_camera";
  static constexpr int members = 32;
  struct Shared {};

  /// Prints and patterns can score above 0.6.
  static constexpr float sure_face = 0.7F;
  static constexpr float face_heights_shown = 3.2F;

  REELAY_TEAM_FUNCTION Shot inside(Shot shot) const {
    shot.size = limited(shot.size, closest, 1.0F);
    const float half_width = shot.size * widest_width / 2;
    const float half_height = shot.size * widest_height / 2;
    return {limited(shot.x, half_width, 1 - half_width), limited(shot.y, half_height, 1 - half_height),
            shot.size};
  }

  /// The largest face, where one near the goal counts for more so that the choice does not flip. Null if
  /// there is none.
  static REELAY_TEAM_FUNCTION const Face* lead_of(const FaceList& list, const Shot& goal) {
    const Face* lead = nullptr;
    float best = 0;
    for (int i = 0; i < list.count; ++i) {
      const Face& face = list.faces[i];
      const float weight = face.height / (0.5F + distance(face.x, goal.x) + distance(face.y, goal.y));
      if (face.score < sure_face || weight <= best) continue;
      best = weight;
      lead = &face;
    }
    return lead;
  }

  /// The lead, and all others of a like size with whom it fits into the widest shot.
  REELAY_TEAM_FUNCTION Shot framing(const FaceList& list, const Face& lead) const {
    Face group = lead;
    for (int i = 0; i < list.count; ++i) {
      const Face& face = list.faces[i];
      const float left = least(group.left(), face.left());
      const float top = least(group.top(), face.top());
      const float width = most(group.right(), face.right()) - left;
      const float height = most(group.bottom(), face.bottom()) - top;
      if (face.score >= sure_face && face.height * 3 >= lead.height && width <= widest_width &&
          height <= widest_height)
        group = {left + width / 2, top + height / 2, width, height};
    }
    const float size = limited(most((group.width + 1.2F * lead.width) / widest_width,
                                    (group.height + (face_heights_shown - 1) * lead.height) / widest_height),
                               closest, 1.0F);
    // Faces look right a little above the middle.
    const float room_below = most(size * widest_height - group.height, 0.0F);
    return inside({group.x, group.y + 0.12F * room_below, size});
  }

  REELAY_TEAM_FUNCTION bool is_well_off(const Shot& wanted, const Shot& goal) const {
    return distance(wanted.x, goal.x) > 0.1F * goal.size * widest_width ||
           distance(wanted.y, goal.y) > 0.1F * goal.size * widest_height ||
           distance(wanted.size, goal.size) > 0.2F * goal.size;
  }

  /// It comes to a full stop, where the rest of the way is too short to see.
  static REELAY_TEAM_FUNCTION Shot drawn(const Shot& from, const Shot& to, float elapsed) {
    constexpr float lag = 0.3F;
    const auto step = [&](float now, float wanted) {
      return distance(now, wanted) < 1e-4F ? wanted : between(now, wanted, elapsed / (elapsed + lag));
    };
    return {step(from.x, to.x), step(from.y, to.y), step(from.size, to.size)};
  }

  REELAY_TEAM_FUNCTION Camera moved(Camera camera, const FaceList& list, float elapsed) const {
    constexpr float patience = 0.25F;
    constexpr float chase = 0.6F;
    constexpr float longest_absence = 2;
    if (const Face* lead = lead_of(list, camera.goal)) {
      const Shot wanted = framing(list, *lead);
      camera.deserted = 0;
      camera.astray = is_well_off(wanted, camera.goal) ? camera.astray + elapsed : 0;
      const bool still_behind = camera.chasing > 0 && is_well_off(wanted, camera.shown);
      camera.chasing = camera.astray > patience || still_behind ? chase : camera.chasing - elapsed;
      if (camera.chasing > 0) camera.goal = wanted;
    } else {
      camera.deserted += elapsed;
      if (camera.deserted > longest_absence) camera.goal = {0.5F, 0.5F, 1};
    }
    camera.halfway = drawn(camera.halfway, camera.goal, elapsed);
    camera.shown = inside(drawn(camera.shown, camera.halfway, elapsed));
    return camera;
  }

  REELAY_TEAM_FUNCTION Camera at_first(const FaceList& list) const {
    const Shot wide{0.5F, 0.5F, 1};
    const Face* lead = lead_of(list, wide);
    const Shot shot = lead != nullptr ? framing(list, *lead) : wide;
    return {shot, shot, shot};
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& /*shared*/) const {
    const FaceList& list = *record_in<FaceList>(views.inputs[0]);
    const Camera* earlier = record_in<Camera>(views.earlier);
    team.once([&] {
      *record_in<Camera>(views.output) =
          earlier != nullptr ? moved(*earlier, list, views.elapsed) : at_first(list);
    });
  }

  float widest_width = 1;  ///< As a share of the picture's.
  float widest_height = 1;
  float closest = 1;  ///< The least size of a shot.
};

}  // namespace reelay::routines

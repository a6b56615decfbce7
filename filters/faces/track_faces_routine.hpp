#pragma once

#include <string_view>

#include "filters/people/face_list.hpp"

namespace reelay::routines {

/// Makes the `FaceList` of what to hide: the faces that are seen now, those that were seen lately, and those
/// that will be soon. Its inputs are the lists of this frame and of the next ones.
struct TrackFaces {
  static constexpr std::string_view name = "track_faces";
  static constexpr int members = 256;
  struct Shared {};

  /// The first of the list's `count` faces that is the same as this one, or null.
  static REELAY_TEAM_FUNCTION const Face* match(const Face& face, const FaceList& list, int count) {
    for (int i = 0; i < least(count, FaceList::capacity); ++i) {
      if (overlap(face, list.faces[i]) > same_face_overlap) return &list.faces[i];
    }
    return nullptr;
  }

  /// A box stays put while its face does, since a mosaic that jitters tells more than a still one. And it
  /// shrinks slowly, since a poor detection is often too small.
  static REELAY_TEAM_FUNCTION Face steadied(Face face, const Face& before, float elapsed) {
    constexpr float play = 0.05F;
    const auto steady = [](float now, float then, float size) {
      return limited(then, now - play * size, now + play * size);
    };
    const float kept = 1 - least(elapsed, 1.0F);
    face.score = most(face.score, before.score);
    face.x = steady(face.x, before.x, face.width);
    face.y = steady(face.y, before.y, face.height);
    face.width = most(steady(face.width, before.width, face.width), before.width * kept);
    face.height = most(steady(face.height, before.height, face.height), before.height * kept);
    return face;
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& /*shared*/) const {
    FaceList& list = *record_in<FaceList>(views.output);
    const FaceList* earlier = record_in<FaceList>(views.earlier);
    const FaceList& found = *record_in<FaceList>(views.inputs[0]);
    const int seen = team.select(
        found.count, [&](int i) { return found.faces[i].score >= threshold; },
        [&](int i, int rank) {
          const Face* before = earlier != nullptr ? match(found.faces[i], *earlier, earlier->count) : nullptr;
          list.put(rank,
                   before != nullptr ? steadied(found.faces[i], *before, views.elapsed) : found.faces[i]);
        });
    int count = seen;
    // Most sightings just above a low threshold are no face, so they count only for their own frame.
    const float lasting = most(threshold, least(threshold * 4 / 3, 0.2F));
    const auto add_missing = [&](const FaceList& others, float seconds_later, auto counts) {
      const int known = count;
      count += team.select(
          others.count,
          [&](int i) {
            return others.faces[i].score >= lasting && counts(others.faces[i]) &&
                   match(others.faces[i], list, known) == nullptr;
          },
          [&](int i, int rank) {
            Face face = others.faces[i];
            face.age += seconds_later;
            list.put(known + rank, face);
          });
    };
    if (earlier != nullptr)
      add_missing(*earlier, views.elapsed,
                  [&](const Face& face) { return face.age >= 0 && face.age + views.elapsed <= hold; });
    constexpr float usual_period = 1.0F / 30;
    for (int ahead = 1; ahead <= frames_ahead; ++ahead) {
      add_missing(*record_in<FaceList>(views.inputs[ahead]), -usual_period * static_cast<float>(ahead),
                  [](const Face&) { return true; });
    }
    team.once([&] {
      list.close(count);
      *views.sighted = seen;
    });
  }

  float threshold = 0;
  float hold = 0;  ///< Seconds.
  int frames_ahead = 0;
};

}  // namespace reelay::routines

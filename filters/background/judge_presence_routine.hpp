#pragma once

#include <string_view>

#include "filters/people/face_list.hpp"

namespace reelay::routines {

struct Presence {
  /// The picture is judged in squares of this many pixels of the thumbnail.
  static constexpr int cell_side = 8;
  static constexpr int cell_count = 256 * 144 / (cell_side * cell_side);

  struct Cell {
    std::array<float, 3> color;
    bool is_person;
  };
  using Cells = std::array<Cell, cell_count>;

  bool anybody;
  bool unbroken;  ///< The mask has gone on smoothly since somebody was certain to be there.
  float unseen;   ///< Seconds since the last sign of anybody.
  Cells now;
  Cells at_last_face;
  Cells at_last_stir;
};

/// Decides whether anybody is in view, since the person mask also marks parts of an empty room. Its inputs
/// are that mask, the thumbnail's R, G and B, and a `FaceList`.
///
/// A face on the mask is a sure sign. Somebody who has turned away is still there while most of what the mask
/// held at the last face looks as it did, or while a mask of about that size goes on moving.
struct JudgePresence {
  static constexpr std::string_view name = "judge_presence";
  static constexpr int members = Presence::cell_count;
  struct Shared {};
  enum Input : std::uint8_t { mask, red, green, blue, faces };

  static constexpr float longest_unseen = 1.4F;
  // Differences of colour, where 1 is from black to white.
  static constexpr float another_thing = 0.12F;
  static constexpr float stirring = 0.03F;

  static REELAY_TEAM_FUNCTION float mean_of(const PlaneView& plane, int cell) {
    constexpr int side = Presence::cell_side;
    const int columns = plane.size.width / side;
    float sum = 0;
    for (int i = 0; i < 9; ++i)
      sum += float_at(plane, cell % columns * side + 1 + i % 3 * 3, cell / columns * side + 1 + i / 3 * 3);
    return sum / 9;
  }

  static constexpr float difference(const Presence::Cell& one, const Presence::Cell& other) {
    float largest = 0;
    for (int c = 0; c < 3; ++c) largest = most(largest, distance(one.color[c], other.color[c]));
    return largest;
  }

  REELAY_TEAM_FUNCTION bool is_on_mask(const Face& face, const PlaneView& plane) const {
    const auto place = [](float share, int size) {
      return static_cast<int>(limited(share, 0.0F, 0.999F) * static_cast<float>(size));
    };
    return face.score >= threshold &&
           float_at(plane, place(face.x, plane.size.width), place(face.y, plane.size.height)) > 0.5F;
  }

  struct Signs {
    bool looks_the_same = false;
    bool goes_on = false;
    bool stirs = false;
  };

  static REELAY_TEAM_FUNCTION Signs signs_since(const Presence& earlier, const Presence::Cells& now,
                                                auto& team) {
    const auto count = [&](auto holds) { return team.count(Presence::cell_count, holds); };
    const auto is_still_there = [&](const Presence::Cells& then, int i) {
      return then[i].is_person && now[i].is_person;
    };
    const int area = count([&](int i) { return now[i].is_person; });
    const int known_area = count([&](int i) { return earlier.at_last_face[i].is_person; });
    const int known = count([&](int i) {
      return is_still_there(earlier.at_last_face, i) &&
             difference(now[i], earlier.at_last_face[i]) < another_thing;
    });
    const int stayed = count([&](int i) { return is_still_there(earlier.now, i); });
    const int changed = count([&](int i) { return difference(now[i], earlier.now[i]) > another_thing; });
    const int stirred = count(
        [&](int i) { return now[i].is_person && difference(now[i], earlier.at_last_stir[i]) > stirring; });
    const bool is_cut = changed * 3 > Presence::cell_count;
    return {known * 2 > known_area, !is_cut && stayed * 2 > area && area * 2 > known_area, stirred >= 2};
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& /*shared*/) const {
    Presence& state = *record_in<Presence>(views.output);
    const Presence* earlier = record_in<Presence>(views.earlier);
    const auto& in = views.inputs;
    team.for_each(Presence::cell_count, [&](int i) {
      state.now[i] = {{mean_of(in[red], i), mean_of(in[green], i), mean_of(in[blue], i)},
                      mean_of(in[mask], i) > 0.5F};
    });
    const FaceList& list = *record_in<FaceList>(in[faces]);
    const bool has_face =
        team.count(list.count, [&](int i) { return is_on_mask(list.faces[i], in[mask]); }) > 0;
    const bool compares = earlier != nullptr && !has_face;
    const Signs signs = compares ? signs_since(*earlier, state.now, team) : Signs{};
    team.for_each(Presence::cell_count, [&](int i) {
      state.at_last_face[i] = compares   ? earlier->at_last_face[i]
                              : has_face ? state.now[i]
                                         : Presence::Cell{};
      state.at_last_stir[i] = compares && !signs.stirs ? earlier->at_last_stir[i] : state.now[i];
    });
    team.once([&] {
      const bool is_certain = has_face || signs.looks_the_same;
      state.unbroken = is_certain || (signs.goes_on && earlier->unbroken && earlier->anybody);
      state.unseen = compares ? earlier->unseen + views.elapsed : longest_unseen;
      if (is_certain || (state.unbroken && signs.stirs)) state.unseen = 0;
      state.anybody = state.unseen < longest_unseen;
    });
  }

  float threshold = 0;  ///< The least score of a face.
};

}  // namespace reelay::routines

#pragma once

#include <string_view>

#include "filters/deinterlace/match_fields_routine.hpp"

namespace reelay::routines {

/// The fields that make a frame of film.
struct FilmFrame {
  int frame = 0;  ///< That has its first field, from -1 to 1.
  FieldMatch match;
};

/// Of each five frames, the one that changes least is left out. A change of rate then takes the first, the
/// second, the third or fourth, and the fifth place, so those get the other four. Its inputs are the
/// `FieldMatch` of nine frames.
struct PickFilm {
  static constexpr std::string_view name = "pick_film";
  static constexpr int members = 32;
  static constexpr int cycle = 5;
  static constexpr int reach = cycle - 1;

  struct Shared {};

  static REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& /*shared*/) {
    const auto match = [&](int frames) { return *record_in<FieldMatch>(views.inputs[reach + frames]); };
    team.once([&] {
      int frame = 0;
      if (const int place = match(0).place; place >= 0) {
        int repeat = reach;
        for (int i = reach - 1; i >= 0; --i)
          repeat = match(i - place).change < match(repeat - place).change ? i : repeat;
        const int wanted = place < 3 ? place : place - 1;
        frame =
            limited(wanted + (wanted < repeat ? 0 : 1) - place, -views.position.before, views.position.after);
      }
      *record_in<FilmFrame>(views.output) = {frame, match(frame)};
    });
  }
};

}  // namespace reelay::routines

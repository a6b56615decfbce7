#pragma once

#include "filters/deinterlace/measure_combs_routine.hpp"

namespace reelay::routines {

/// The fields that make a frame of film.
struct FilmFrame {
  int frame = 0;           ///< That has its first field, from -1 to 1.
  int partner = 0;         ///< How far from there the second field is, likewise.
  bool is_orphan = false;  ///< No second field fits.
};

/// Of each five frames, the one that changes least is left out. A change of rate then takes the first, the
/// second, the third or fourth, and the fifth place, so those get the other four. Its inputs are the
/// `CombMeasures` of nine frames.
struct PickFilm {
  static constexpr std::string_view name = "pick_film";
  static constexpr int cycle = 5;
  static constexpr int reach = cycle - 1;
  static constexpr int frames = 2 * reach + 1;
  static constexpr int shares = 32;  ///< Of a frame's parts, which are summed side by side.
  static constexpr int members = frames * shares;
  static constexpr int partners = CombMeasures::partners;

  struct Totals {
    std::array<std::int64_t, partners + 1> sums;
    std::array<int, partners> most_teeth;
  };

  struct Shared {
    std::array<std::array<Totals, shares>, frames> totals;  ///< The first share ends with the whole.
  };

  REELAY_TEAM_FUNCTION void add_up(const RoutineViews& views, auto& team, Shared& shared) const {
    team.for_each(members, [&](int member) {
      Totals totals{};
      for (int part = member % shares; part < parts; part += shares) {
        const auto sums = record_in<CombMeasures>(views.inputs[member / shares])[part].sums;
        for (int i = 0; i < partners; ++i) {
          totals.sums[i] += sums[i] & ((1 << CombMeasures::teeth_shift) - 1);
          totals.most_teeth[i] = most(totals.most_teeth[i], sums[i] >> CombMeasures::teeth_shift);
        }
        totals.sums[partners] += sums[partners];
      }
      shared.totals[member / shares][member % shares] = totals;
    });
    team.for_each(frames * (partners + 1), [&](int item) {
      auto& all = shared.totals[item / (partners + 1)];
      const int i = item % (partners + 1);
      std::int64_t sum = 0;
      int teeth = 0;
      for (const Totals& share : all) {
        sum += share.sums[i];
        if (i < partners) teeth = most(teeth, share.most_teeth[i]);
      }
      all[0].sums[i] = sum;
      if (i < partners) all[0].most_teeth[i] = teeth;
    });
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& shared) const {
    add_up(views, team, shared);
    const auto change = [&](int away) { return shared.totals[reach + away][0].sums[partners]; };
    team.once([&] {
      int frame = 0;
      if (const int place = record_in<CombMeasures>(views.inputs[reach])->place; place >= 0) {
        int repeat = reach;
        for (int i = reach - 1; i >= 0; --i) repeat = change(i - place) < change(repeat - place) ? i : repeat;
        const int wanted = place < 3 ? place : place - 1;
        frame =
            limited(wanted + (wanted < repeat ? 0 : 1) - place, -views.position.before, views.position.after);
      }
      const Totals& all = shared.totals[reach + frame][0];
      int best = 1;
      for (int i = 0; i < partners; ++i) best = all.sums[i] < all.sums[best] ? i : best;
      constexpr int visible_teeth = 12;
      *record_in<FilmFrame>(views.output) = {frame, best - 1, all.most_teeth[best] > visible_teeth};
    });
  }

  int parts = 0;
};

}  // namespace reelay::routines

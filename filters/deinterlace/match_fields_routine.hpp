#pragma once

#include <string_view>

#include "filters/deinterlace/measure_combs_routine.hpp"

namespace reelay::routines {

/// Which second field belongs to a frame's first.
struct FieldMatch {
  int partner = 0;         ///< In frames from it.
  bool is_orphan = false;  ///< None does, as where an edit has cut a film frame in two.
  float change = 0;        ///< Since the frame before; next to nothing if it is that film frame again.
  int place = -1;          ///< In its cycle of five, or negative if it is to stay as it is.
};

/// A `FieldMatch` from a frame's `CombMeasures`. Its value is the frame's place.
struct MatchFields {
  static constexpr std::string_view name = "match_fields";
  static constexpr int members = 64;
  static constexpr int partners = CombMeasures::partners;

  struct Totals {
    std::array<std::int64_t, partners + 1> sums;
    std::array<int, partners> most_teeth;
  };

  struct Shared {
    std::array<Totals, members> shares;
  };

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& shared) const {
    team.for_each(members, [&](int member) {
      Totals totals{};
      for (int part = member; part < parts; part += members) {
        const CombMeasures measures = record_in<CombMeasures>(views.inputs[0])[part];
        for (int i = 0; i < partners; ++i) {
          totals.sums[i] += measures.sums[i] & ((1 << CombMeasures::teeth_shift) - 1);
          totals.most_teeth[i] = most(totals.most_teeth[i], measures.sums[i] >> CombMeasures::teeth_shift);
        }
        totals.sums[partners] += measures.sums[partners];
      }
      shared.shares[member] = totals;
    });
    team.for_each(partners + 1, [&](int i) {
      Totals& all = shared.shares[0];
      for (int member = 1; member < members; ++member) {
        all.sums[i] += shared.shares[member].sums[i];
        if (i < partners) all.most_teeth[i] = most(all.most_teeth[i], shared.shares[member].most_teeth[i]);
      }
    });
    team.once([&] {
      const Totals& all = shared.shares[0];
      int best = 1;
      for (int i = 0; i < partners; ++i) best = all.sums[i] < all.sums[best] ? i : best;
      constexpr int visible_teeth = 12;
      constexpr float all_new = 1e30F;
      *record_in<FieldMatch>(views.output) = {
          best - 1, all.most_teeth[best] > visible_teeth,
          views.position.before == 0 ? all_new : static_cast<float>(all.sums[partners]),
          rounded(views.value)};
    });
  }

  int parts = 0;
};

}  // namespace reelay::routines

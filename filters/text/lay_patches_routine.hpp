#pragma once

#include <string_view>

#include "filters/core/passes/routine.hpp"

namespace reelay::routines {

/// A rectangle of one component of a drawing. Each sample has its coverage in the high half, and in the low
/// half its code times that coverage; both run up to `full`.
struct Patch {
  static constexpr std::uint32_t full = 0xffff;

  Box box;
  int component = 0;
  int first = 0;  ///< In samples from the start of the drawing.
  int pitch = 0;  ///< 0 if all its rows are alike.
};

/// A drawing begins with this. That many patches follow, from the lowest to the topmost, and then their
/// samples.
struct DrawingHeader {
  int patches = 0;
};

/// A plane with a drawing over it. Its inputs are that plane, the drawing, and perhaps the plane's alpha.
struct LayPatches {
  static constexpr std::string_view name = "lay_patches";
  static constexpr int members = 256;
  static constexpr Size part{256, 16};

  struct Shared {};

  REELAY_TEAM_FUNCTION int blended(std::uint32_t sample, int ground, float ground_alpha) const {
    constexpr float unit = 1.0F / Patch::full;
    const auto cover = static_cast<int>(sample >> 16);
    const float through = static_cast<float>(static_cast<int>(Patch::full) - cover) * unit * ground_alpha;
    const float color = static_cast<float>(static_cast<int>(sample & Patch::full)) * (max_code * unit) +
                        static_cast<float>(ground) * through;
    const float straight = has_alpha ? color / most(static_cast<float>(cover) * unit + through, unit) : color;
    return cover == 0 ? ground : rounded_code(least(straight, max_code));
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& /*shared*/) const {
    run_in(part_of(views.output.size, part, team.index), views, team);
  }

  REELAY_TEAM_FUNCTION void run_in(const Box own, const RoutineViews& views, auto& team) const {
    const auto* header = record_in<DrawingHeader>(views.inputs[1]);
    const auto* patches = reinterpret_cast<const Patch*>(header + 1);
    const auto* samples = record_in<const std::uint32_t>(views.inputs[1]);
    with_dense_codes(
        [&](auto to, auto from, auto alpha) {
          team.copy(own, from, to);
          for (int i = 0; i < header->patches; ++i) {
            const Patch patch = patches[i];
            const Box box = patch.box.shared_with(own);
            if (patch.component != component || box.empty()) continue;
            team.for_each(box, [=, *this](int x, int y) {
              const int at = patch.first + (y - patch.box.top) * patch.pitch + x - patch.box.left;
              const float under = has_alpha ? static_cast<float>(alpha.at(x, y)) / max_code : 1;
              to.put(x, y, blended(samples[at], to.at(x, y), under));
            });
          }
        },
        views.output, views.inputs[0], views.inputs[2]);
  }

  int component = 0;
  float max_code = 0;
  bool has_alpha = false;  ///< Then no patches overlap.
};

}  // namespace reelay::routines

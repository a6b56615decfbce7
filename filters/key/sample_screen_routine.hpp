#pragma once

#include <string_view>

#include "filters/key/screen.hpp"

namespace reelay::routines {

/// Sums the colours around each corner, weighted by how plainly they are the screen. Its inputs are the three
/// components.
struct SampleScreen {
  static constexpr std::string_view name = "sample_screen";
  static constexpr int members = 32;
  static constexpr Size part{32, 1};
  static constexpr int samples_a_side = 4;

  struct Shared {};

  /// By the excess for its brightness, which dim light does not change.
  constexpr float weight_of(const Codes3& color) const {
    const float purity = hue.excess(color) / (most(ScreenHue::through(brightness, color), 0.0F) + 0.08F);
    const float share = limited((purity - 0.14F) / 0.5F, 0.0F, 1.0F);
    return share * share;
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& /*shared*/) const {
    const Size size = views.inputs[0].size;
    const Size corners{views.output.size.width / 4, views.output.size.height};
    with_codes(
        [&](auto first, auto second, auto third) {
          team.for_each(part_of(corners, part, team.index), [&](int column, int row) {
            constexpr int apart = screen_cell / samples_a_side;
            ScreenSpot sum{};
            for (int i = 0; i < samples_a_side * samples_a_side; ++i) {
              const int x =
                  limited(column * screen_cell + (apart - screen_cell) / 2 + i % samples_a_side * apart, 0,
                          size.width - 1);
              const int y =
                  limited(row * screen_cell + (apart - screen_cell) / 2 + i / samples_a_side * apart, 0,
                          size.height - 1);
              const Codes3 color{static_cast<float>(first.at(x, y)),
                                 static_cast<float>(second.at(x >> chroma_shift.x, y >> chroma_shift.y)),
                                 static_cast<float>(third.at(x >> chroma_shift.x, y >> chroma_shift.y))};
              const float weight = weight_of(color);
              for (int c = 0; c < 3; ++c) sum.color[c] += color[c] * weight;
              sum.weight += weight;
            }
            spot_at(views.output, column, row) = sum;
          });
        },
        views.inputs[0], views.inputs[1], views.inputs[2]);
  }

  ScreenHue hue;
  ScreenHue::Row brightness{};
  Point chroma_shift;
};

}  // namespace reelay::routines

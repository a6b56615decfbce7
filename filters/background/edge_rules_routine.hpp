#pragma once

#include <array>
#include <string_view>

#include "filters/core/passes/routine.hpp"

namespace reelay::routines {

/// A mask below this is the room whatever its colour, and one above `surely_person` is the person.
inline constexpr float surely_room = 0.08F;
inline constexpr float surely_person = 0.97F;

enum class Holds : std::uint8_t { room, person, both };

REELAY_TEAM_FUNCTION Holds contents_of(const PlaneView& mask, const Box& box, auto& team) {
  if (!team.any(box, [&](int x, int y) { return float_at(mask, x, y) > surely_room; })) return Holds::room;
  return team.any(box, [&](int x, int y) { return float_at(mask, x, y) < surely_person; }) ? Holds::both
                                                                                           : Holds::person;
}

/// How much a colour speaks for the person at one place of the mask: from -1 to 1 between the room's colour
/// there and the person's, and less where those two are hard to tell apart.
struct EdgeRule {
  constexpr float vote(float first, float second, float third) const {
    return gain[0] * first + gain[1] * second + gain[2] * third + offset;
  }

  std::array<float, 3> gain;  ///< For each component's code.
  float offset;
};

/// Makes an `EdgeRule` for each pixel of the mask, in four floats. Its inputs are the mask and the
/// thumbnail's three components.
struct EdgeRules {
  static constexpr std::string_view name = "edge_rules";
  static constexpr int members = 256;
  static constexpr Size part{32, 8};
  struct Shared {};

  /// The weighted mean and spread of some colours.
  struct Colors {
    constexpr void add(const std::array<float, 3>& color, float share) {
      weight += share;
      for (int c = 0; c < 3; ++c) {
        sum[c] += share * color[c];
        squares += share * color[c] * color[c];
      }
    }
    constexpr float mean(int c) const { return sum[c] / weight; }
    constexpr float variance() const {
      return most(squares / weight - mean(0) * mean(0) - mean(1) * mean(1) - mean(2) * mean(2), 0.0F);
    }

    float weight = 1e-6F;
    std::array<float, 3> sum{};
    float squares = 0;
  };

  static REELAY_TEAM_FUNCTION bool is_near_edge(const PlaneView& mask, int x, int y) {
    float lowest = 1;
    float highest = 0;
    for (int i = 0; i < 9; ++i) {
      const float value = float_at(mask, limited(x + i % 3 - 1, 0, mask.size.width - 1),
                                   limited(y + i / 3 - 1, 0, mask.size.height - 1));
      lowest = least(lowest, value);
      highest = most(highest, value);
    }
    return highest > surely_room && lowest < surely_person;
  }

  REELAY_TEAM_FUNCTION EdgeRule rule_at(const RoutineViews& views, int x, int y) const {
    const PlaneView& mask = views.inputs[0];
    Colors person;
    Colors room;
    for (int i = 0; i < 25; ++i) {
      const int column = limited(x + 2 * (i % 5) - 4, 0, mask.size.width - 1);
      const int row = limited(y + 2 * (i / 5) - 4, 0, mask.size.height - 1);
      std::array<float, 3> color{};
      for (int c = 0; c < 3; ++c) color[c] = float_at(views.inputs[1 + c], column, row) * scale[c];
      const float value = float_at(mask, column, row);
      person.add(color, most(value - 0.8F, 0.0F) * 5);
      room.add(color, most(0.2F - value, 0.0F) * 5);
    }
    float contrast = 0;
    for (int c = 0; c < 3; ++c) contrast += (person.mean(c) - room.mean(c)) * (person.mean(c) - room.mean(c));
    constexpr float noise = 0.04F * 0.04F;
    const float gain = 2 * least(least(person.weight, room.weight), 1.0F) /
                       (contrast + person.variance() + room.variance() + noise);
    EdgeRule rule{};
    for (int c = 0; c < 3; ++c) {
      const float slope = gain * (person.mean(c) - room.mean(c));
      rule.gain[c] = slope * scale[c];
      rule.offset -= slope * (person.mean(c) + room.mean(c)) / 2;
    }
    return rule;
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& /*shared*/) const {
    const PlaneView& mask = views.inputs[0];
    const Box own = part_of(mask.size, part, team.index);
    const bool is_plain = contents_of(mask, own.grown({1, 1}).within(mask.size), team) != Holds::both;
    team.for_each(own, [&](int x, int y) {
      reinterpret_cast<EdgeRule&>(float_at(views.output, 4 * x, y)) =
          !is_plain && is_near_edge(mask, x, y) ? rule_at(views, x, y) : EdgeRule{};
    });
  }

  std::array<float, 3> scale{};  ///< From each component's codes to differences of a like weight.
};

}  // namespace reelay::routines

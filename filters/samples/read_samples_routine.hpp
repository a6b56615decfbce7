#pragma once

#include <string_view>

#include "filters/samples/foreign_samples.hpp"
#include "filters/samples/half_floats.hpp"

namespace reelay::routines {

/// Makes a plane of foreign samples. Floats from 0 to 1 become codes of 16 bits.
struct ReadSamples {
  static constexpr std::string_view name = "read_samples";
  static constexpr int members = 256;
  static constexpr Size part{256, 8};
  struct Shared {};

  ForeignSamples samples;

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& /*shared*/) const {
    using enum ForeignSamples::Type;
    const auto as_it_is = [](int code) { return code; };
    const auto of_float = [](float value) {
      return value > 0 ? rounded_code(least(value, 1.0F) * 65535) : 0;
    };
    if (samples.type == uint8) copy<std::uint8_t, std::uint8_t>(views, team, as_it_is);
    if (samples.type == uint16) copy<std::uint16_t, std::uint16_t>(views, team, as_it_is);
    if (samples.type == float32) copy<float, std::uint16_t>(views, team, of_float);
    if (samples.type == float16)
      copy<std::uint16_t, std::uint16_t>(views, team, [&](auto half) { return of_float(from_half(half)); });
  }

  template <class Foreign, class Stored>
  REELAY_TEAM_FUNCTION void copy(const RoutineViews& views, auto& team, auto code_of) const {
    PlaneView from = views.inputs[0];
    from.step = samples.step;
    const auto to = codes_in<Stored>(views.output);
    team.for_each(part_of(views.output.size, part, team.index), [&](int x, int y) {
      to.put(x, y, code_of(*reinterpret_cast<const Foreign*>(from.at(x, y))));
    });
  }
};

}  // namespace reelay::routines

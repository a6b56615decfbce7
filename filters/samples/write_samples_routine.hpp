#pragma once

#include <string_view>

#include "filters/samples/foreign_samples.hpp"
#include "filters/samples/half_floats.hpp"

namespace reelay::routines {

/// Writes a plane's codes as foreign samples. Whole numbers stay as they are.
struct WriteSamples {
  static constexpr std::string_view name = "write_samples";
  static constexpr int members = 256;
  static constexpr Size part{256, 8};
  struct Shared {};

  ForeignSamples samples;
  float max_code = 255;
  float mean = 0;
  float deviation = 1;

  /// Calls `visit` with a function that makes a sample of a code.
  REELAY_TEAM_FUNCTION void with_coding(auto visit) const {
    using enum ForeignSamples::Type;
    // Dividing, and in this order, gives the bits that NumPy and PyTorch do.
    const auto to_float = [this](int code) {
      return (static_cast<float>(code) / max_code - mean) / deviation;
    };
    if (samples.type == uint8) visit([](int code) { return static_cast<std::uint8_t>(code); });
    if (samples.type == uint16) visit([](int code) { return static_cast<std::uint16_t>(code); });
    if (samples.type == float32) visit(to_float);
    if (samples.type == float16) visit([&](int code) { return to_half(to_float(code)); });
  }

  REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& /*shared*/) const {
    PlaneView to = views.output;
    to.step = samples.step;
    with_coding([&](auto sample_of) {
      const auto write = [&](auto from) {
        team.for_each(part_of(to.size, part, team.index), [&](int x, int y) {
          *reinterpret_cast<decltype(sample_of(0))*>(to.at(x, y)) = sample_of(from.at(x, y));
        });
      };
      with_codes(write, views.inputs[0]);
    });
  }
};

}  // namespace reelay::routines

#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>

// A body is the arithmetic of a custom pass, written once for both back ends.
//
// The file filters/FOLDER/NAME_body.inl defines `struct Body`, and NAME_settings.hpp beside it the plain data
// that it takes. The build finds both. A body sees what sample_math.inl does, and also `magnitude`,
// `square_root`, `choose`, `saturated` (to between 0 and 1), the operators of `Real`, and `quotient`, a
// faster division for numbers that are 0 or between 2^-60 and 2^60. A body has:
//
//   using Settings = ...;
//   static constexpr int inputs = ...;  // How many planes it reads. All planes have one size.
//   static constexpr Point reach{...};  // How far from a sample it reads.
//   static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const auto& run);
//
// A run is a piece of a row, with its `y`, its frame's `position` and the pass's live `value`. The body
// either has it `copy(input)` to its only output, or loops over its sites. A site is four samples on the GPU,
// and a vector on the CPU:
//
//   Real read(int input, int dx = 0, int dy = 0);  // Beyond the plane, columns repeat and rows `reflect`.
//   void write(int output, Real value);            // Within the code range. Surplus outputs are ignored.
//   void write_clamped(int output, Real value, float max_code);
//   Real look_up(Real index);                      // In the pass's table, at a whole index below 2^23.
//   Real row_term(int index, int dy);              // See below.
//
// Two more things that a body may have spare work:
//
//   // The only output depends on the only input's code alone.
//   static constexpr bool is_curve = true;
//
//   // Values that come from row `dy` alone, and that the rows around it need too.
//   static constexpr int row_terms = ...;
//   static REELAY_SAMPLE_FUNCTION std::array<Real, row_terms> terms_of_row(const auto& site, int dy);
namespace reelay {

inline constexpr int max_body_inputs = 4;
inline constexpr int max_body_outputs = 3;

template <class Body>
inline constexpr int row_terms_of = [] {
  if constexpr (requires { Body::row_terms; }) return Body::row_terms;
  return 0;
}();

/// Where a frame stands among the others. It changes with every frame, and needs no new plan.
struct FramePosition {
  int field = 0;  ///< 1 for the second of two frames that are made from one.
  int before =
      0;  ///< How many earlier frames there are since the start or a seek, as far as the segment reads.
  int after = 0;  ///< Likewise. In place of a frame that is not there, a pass gets the nearest one.
  bool operator==(const FramePosition&) const = default;
};

/// Any body's or routine's settings.
struct PackedSettings {
  template <class Settings>
  static PackedSettings of(const Settings& settings) {
    static_assert(std::is_trivially_copyable_v<Settings> && sizeof(Settings) <= sizeof(bytes) &&
                  alignof(Settings) <= 8);
    PackedSettings packed;
    std::memcpy(packed.bytes.data(), &settings, sizeof(Settings));
    return packed;
  }

  template <class Settings>
  Settings as() const {
    Settings settings;
    std::memcpy(&settings, bytes.data(), sizeof(Settings));
    return settings;
  }

  alignas(8) std::array<std::byte, 224> bytes{};
};

/// Folds a row into [0, size) as `cb|abc|ba`, which keeps it in its field.
constexpr int reflect(int row, int size) {
  if (size == 1) return 0;
  while (row < 0 || row >= size) row = row < 0 ? -row : 2 * size - 2 - row;
  return row;
}

}  // namespace reelay

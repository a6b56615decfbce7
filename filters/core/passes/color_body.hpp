#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "filters/core/picture/geometry.hpp"

// A colour body turns one colour into another, and is written once for both back ends. Its pass decodes the
// picture to R, G and B from 0 to 1 and encodes the result, so neighbouring bodies can share that work.
//
// The file filters/FOLDER/NAME_color.inl defines `struct Body`, and NAME_settings.hpp beside it the plain
// data that it takes. It sees what any body does (see body.hpp), and has:
//
//   using Settings = ...;
//   static REELAY_SAMPLE_FUNCTION Color recolored(const Settings& settings, Table table, Color color);
//
// `any(condition)` lets it skip work that would change none of the colours at hand.
// `REELAY_UNROLL` before a loop keeps its colours in registers. The table holds the floats that came with the
// body:
//
//   Table from(int first);            // The part that starts there.
//   Real at(Real index);              // The nearest entry. The index is not negative, and below 2^23.
//   Real entry_at(Real place);        // The same, where `place` counts from `whole_origin`.
//   Color color_at(Real place);       // Likewise, where entries are colours of `floats_in_color`.
//   Real at_octave(Real argument);    // The entry that `Octaves` gives the argument.
namespace reelay {

/// The low bits of this plus a whole number are that number, so it is an index without a conversion.
inline constexpr float whole_origin = 0x1p23F;

/// The fourth is unused, and lets a GPU load a colour as one word.
inline constexpr int floats_in_color = 4;

/// Three gains and an offset for each of three results.
using ColorRows = std::array<std::array<float, 4>, 3>;

/// A table for arguments up to 1 with as many entries in each octave, so that the bits of a float are its
/// index. That spares the roots which would otherwise spread the dark end of a curve of light.
struct Octaves {
  static constexpr int dropped_bits = 14;  ///< Leaves 512 entries to an octave.
  static constexpr float least = 0x1p-24F;
  static constexpr int first = std::bit_cast<std::int32_t>(least) >> dropped_bits;
  static constexpr int entries = (std::bit_cast<std::int32_t>(1.0F) >> dropped_bits) - first + 1;

  /// The least argument that gets this entry. Those below `least` get the first, and those above 1 the last.
  static constexpr float start_of(int entry) { return std::bit_cast<float>((first + entry) << dropped_bits); }
};

/// How a pass of colour bodies gets from codes to R, G and B, and back.
struct RgbCoding {
  Point step{1, 1};  ///< Luma pixels for each chroma sample, before and after.
  Point siting;      ///< Of that chroma, as `Siting` values.
  ColorRows decode{};
  ColorRows encode{};
  float max_code = 0;  ///< Of the results.
  bool dithers = false;

  constexpr bool is_subsampled() const { return step.x > 1 || step.y > 1; }
};

}  // namespace reelay

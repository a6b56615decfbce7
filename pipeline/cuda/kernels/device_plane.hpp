#pragma once

#include <cstdint>

#include "filters/core/picture/plane_view.hpp"

namespace reelay::cuda {

/// How four samples of a row lie in one aligned word, where the first one's column is a multiple of 4. Paired
/// ones take turns with those of another plane, as NV12's chroma does.
enum class Word : std::uint8_t { none, bytes, halves, shifted_halves, floats, paired_bytes, paired_halves };

/// A `PlaneView` for a kernel. A thread moves only a few words, so the host finds out how it can.
struct DevicePlane {
  DevicePlane() = default;
  DevicePlane(const PlaneView& view)  // NOLINT(*-explicit-*)
      : data(view.data),
        step(view.step),
        pitch(view.pitch),
        size(view.size),
        sample(view.sample),
        shift(static_cast<std::uint8_t>(view.shift)) {
    const int bytes = sample_bytes(sample);
    const bool is_paired = step == 2 * bytes && sample != Sample::f32;
    if (step != bytes && !is_paired) return;
    const auto address = reinterpret_cast<std::uintptr_t>(data);
    turn = is_paired ? address / bytes % 2 : 0;
    if (((address - std::uintptr_t{turn} * bytes) | static_cast<unsigned>(pitch)) %
            (std::uintptr_t{4} * step) !=
        0)
      return;
    words_end = size.width & -4;
    if (is_paired) {
      word = sample == Sample::u8 ? Word::paired_bytes : Word::paired_halves;
    } else if (sample == Sample::u16) {
      word = shift == 0 ? Word::halves : Word::shifted_halves;
    } else {
      word = sample == Sample::u8 ? Word::bytes : Word::floats;
    }
  }

  bool operator==(const DevicePlane&) const = default;

  std::byte* data = nullptr;
  int step = 0;
  int pitch = 0;
  Size size;
  int words_end = 0;  ///< The column after the last whole word.
  Word word = Word::none;
  Sample sample = Sample::u8;
  std::uint8_t shift = 0;
  std::uint8_t turn = 0;  ///< 1 for the second of a pair.
};

}  // namespace reelay::cuda

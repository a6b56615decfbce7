#pragma once

#include <array>
#include <cstddef>

#include "filters/core/picture/frame_format.hpp"

namespace reelay {

inline constexpr int max_planes = 4;

/// A frame's memory planes, on the host or on a device. Owns nothing.
struct FrameView {
  std::array<std::byte*, max_planes> data{};
  std::array<std::ptrdiff_t, max_planes> pitch{};  ///< Bytes from row to row; any value, negative too.
};

/// The bytes of one memory plane that hold pixels.
struct PlaneExtent {
  std::size_t row_bytes = 0;
  int rows = 0;
};

int plane_count(const PixelFormat& pixels);
PlaneExtent plane_extent(const FrameFormat& format, int plane);

/// Where one component's samples lie in the memory planes.
struct ComponentPlace {
  int plane = 0;
  int first = 0;  ///< In samples from the start of a row.
  int step = 1;   ///< In samples.
  int shift = 0;  ///< Unused low bits.
};

/// `component` may be the A slot of a packing that has one, with or without alpha.
ComponentPlace component_place(const PixelFormat& pixels, int component);
bool has_alpha_slot(Packing packing);

/// Reelay's own arrangement of a frame in one block: planes in order, rows aligned to 64 bytes.
std::size_t block_bytes(const FrameFormat& format);
FrameView block_view(const FrameFormat& format, std::byte* block);

/// Both views must be in host memory.
void copy_pixels(const FrameFormat& format, const FrameView& from, const FrameView& to);

}  // namespace reelay

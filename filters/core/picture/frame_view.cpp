#include "filters/core/picture/frame_view.hpp"

#include <cstring>

namespace reelay {
namespace {

constexpr std::size_t row_alignment = 64;

std::size_t aligned_pitch(const PlaneExtent& extent) { return round_up(extent.row_bytes, row_alignment); }

}  // namespace

int plane_count(const PixelFormat& pixels) {
  if (pixels.packing == Packing::planar) return pixels.components();
  return pixels.packing == Packing::semi_planar ? 2 : 1;
}

ComponentPlace component_place(const PixelFormat& pixels, int component) {
  const auto packed = [&](std::array<int, max_planes> firsts, int step) {
    return ComponentPlace{.first = firsts.at(component), .step = step};
  };
  switch (pixels.packing) {
    case Packing::planar: break;
    case Packing::semi_planar: {
      const int shift = pixels.sample_bytes() * 8 - pixels.depth;
      return component == 0 ? ComponentPlace{0, 0, 1, shift} : ComponentPlace{1, component - 1, 2, shift};
    }
    case Packing::yuyv: return packed({0, 1, 3}, component == 0 ? 2 : 4);
    case Packing::uyvy: return packed({1, 0, 2}, component == 0 ? 2 : 4);
    case Packing::rgb: return packed({0, 1, 2}, 3);
    case Packing::bgr: return packed({2, 1, 0}, 3);
    case Packing::rgba: return packed({0, 1, 2, 3}, 4);
    case Packing::bgra: return packed({2, 1, 0, 3}, 4);
    case Packing::argb: return packed({1, 2, 3, 0}, 4);
    case Packing::abgr: return packed({3, 2, 1, 0}, 4);
  }
  return {.plane = component};
}

bool has_alpha_slot(Packing packing) { return packing >= Packing::rgba; }

PlaneExtent plane_extent(const FrameFormat& format, int plane) {
  // A packed 4:2:2 row holds whole pairs of pixels, which its chroma measures.
  const bool pairs = format.pixels.packing == Packing::yuyv || format.pixels.packing == Packing::uyvy;
  const int component = pairs ? 1 : plane;
  const Size size = format.component_size(component);
  const int samples = size.width * component_place(format.pixels, component).step;
  return {static_cast<std::size_t>(samples) * format.pixels.sample_bytes(), size.height};
}

std::size_t block_bytes(const FrameFormat& format) {
  std::size_t bytes = 0;
  for (int plane = 0; plane < plane_count(format.pixels); ++plane) {
    const PlaneExtent extent = plane_extent(format, plane);
    bytes += aligned_pitch(extent) * extent.rows;
  }
  return bytes;
}

FrameView block_view(const FrameFormat& format, std::byte* block) {
  FrameView view;
  for (int plane = 0; plane < plane_count(format.pixels); ++plane) {
    const PlaneExtent extent = plane_extent(format, plane);
    view.data[plane] = block;
    view.pitch[plane] = static_cast<std::ptrdiff_t>(aligned_pitch(extent));
    block += view.pitch[plane] * extent.rows;
  }
  return view;
}

void copy_pixels(const FrameFormat& format, const FrameView& from, const FrameView& to) {
  for (int plane = 0; plane < plane_count(format.pixels); ++plane) {
    const PlaneExtent extent = plane_extent(format, plane);
    for (int row = 0; row < extent.rows; ++row) {
      std::memcpy(to.data[plane] + row * to.pitch[plane], from.data[plane] + row * from.pitch[plane],
                  extent.row_bytes);
    }
  }
}

}  // namespace reelay

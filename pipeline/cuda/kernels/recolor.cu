// Takes a picture through colour bodies. A block puts its part of the three planes into shared memory, and
// then works through the quads of luma's grid, and through those of chroma's if that is another.

#include "generated/color_body_settings.hpp"
#include "pipeline/cuda/kernels/body_math.cuh"
#include "pipeline/cuda/kernels/recolor.hpp"
#include "pipeline/cuda/kernels/staged_plane.cuh"

namespace reelay::cuda {
namespace quads {
namespace {

#include "generated/color_body.inl"

__device__ __forceinline__ Color recolored(const RecolorLaunch& launch, bool is_for_luma, Color color) {
  const ColorCall* calls = is_for_luma ? launch.luma_calls : launch.calls;
#pragma unroll 1
  for (int i = 0; i < launch.call_count; ++i) {
    const ColorCall& call = calls[i];
    with_color_body(call.body, [&]<class Body>(Body) {
      color = Body::recolored(reinterpret_cast<const typename Body::Settings&>(call.settings), {call.table},
                              color);
    });
  }
  return color;
}

/// Writes the outputs from `first` up to `end`.
__device__ __forceinline__ void encode(const RecolorLaunch& launch, const Color& color, Point at, int first,
                                       int end) {
  const RgbCoding& coding = launch.coding;
  const Real dither =
      coding.dithers ? dither_at(splat(static_cast<float>(at.x)) + Real{0, 1, 2, 3}, at.y) : splat(0);
#pragma unroll 1
  for (int c = first; c < end; ++c) {
    Real codes = clamp_code(transformed(coding.encode[c], color) + dither, coding.max_code);
    if (const Table curve{launch.curves[c]}; launch.curves[c] != nullptr) {
      for (float& code : codes.parts) code = curve.table.entry_at(nearest_whole(code));
    }
    write_rows<1>(launch.views.outputs[c], at, &codes.parts);
  }
}

/// The planes around a tile. Places count from its corner.
template <int StepX, int StepY>
struct RecolorTile {
  static constexpr Size chroma_tile{recolor_tile.width / StepX, recolor_tile.height / StepY};
  using Luma = StagedPlane<recolor_tile.width, recolor_tile.height, StepX - 1, StepY - 1>;
  using Chroma = StagedPlane<chroma_tile.width, chroma_tile.height, StepX - 1, StepY - 1>;

  __device__ Real chroma_at_luma(int plane, Point at, Point siting) const {
    // Where chroma is halved: the quad's two samples, between their neighbours.
    const auto row = [&](int y) -> Real {
      if constexpr (StepX == 1) return {chroma[plane].quad(at.x, y)};
      const float* first = chroma[plane].at(at.x / 2, y);
      const float2 pair = *reinterpret_cast<const float2*>(first);
      return {first[-1], pair.x, pair.y, first[2]};
    };
    Real near = row(at.y / StepY);
    if constexpr (StepY > 1) {
      const bool is_first = at.y % 2 == 0;
      near = towards(near, row(at.y / 2 + (is_first ? -1 : 1)),
                     is_first ? share_of_previous(siting.y) : share_of_next(siting.y));
    }
    if constexpr (StepX == 1) return near;
    const float previous = share_of_previous(siting.x);
    const float next = share_of_next(siting.x);
    const Real own{near.parts[1], near.parts[1], near.parts[2], near.parts[2]};
    return mul_add(Real{near.parts[0], near.parts[2], near.parts[1], near.parts[3]} - own,
                   Real{previous, next, previous, next}, own);
  }

  __device__ Real luma_at_chroma(Point at, Point siting) const {
    const auto columns = [&](int dx) {
      const auto row = [&](int dy) { return Real{luma.quad(at.x * StepX, at.y * StepY + dy, dx)}; };
      return StepY == 1 ? row(0) : at_chroma(row(-1), row(0), row(1), row(2), siting.y);
    };
    if constexpr (StepX == 1) return columns(0);
    // Every second column from `dx` on.
    const auto tap = [&](int dx) {
      const Real left = columns(dx);
      const Real right = columns(dx + 4);
      return Real{left.parts[0], left.parts[2], right.parts[0], right.parts[2]};
    };
    return at_chroma(tap(-1), tap(0), tap(1), tap(2), siting.x);
  }

  Luma luma;
  Chroma chroma[2];
};

template <int StepX, int StepY>
__global__ void __launch_bounds__(recolor_threads, 8) recolor(const __grid_constant__ RecolorLaunch launch) {
  using Tile = RecolorTile<StepX, StepY>;
  constexpr bool is_subsampled = StepX * StepY > 1;
  constexpr int luma_quads = recolor_tile.width / 4 * recolor_tile.height;
  constexpr int all_quads = luma_quads + (is_subsampled ? luma_quads / (StepX * StepY) : 0);
  static_assert(luma_quads / (StepX * StepY) % recolor_threads == 0);
  __shared__ Tile tile;
  const RecolorViews& views = launch.views;
  const Point corner{static_cast<int>(blockIdx.x) * recolor_tile.width,
                     static_cast<int>(blockIdx.y) * recolor_tile.height};
  const Point chroma_corner{corner.x / StepX, corner.y / StepY};
  Tile::Luma::template load<recolor_threads, 1>(&tile.luma, views.inputs, corner);
  Tile::Chroma::template load<recolor_threads, 2>(tile.chroma, views.inputs + 1, chroma_corner);
  __syncthreads();

  const Point siting = launch.coding.siting;
#pragma unroll 1
  for (unsigned first = 0; first < all_quads; first += recolor_threads) {
    const bool is_luma = first < luma_quads;
    const auto place_in = [sample = 4 * (threadIdx.x + first % luma_quads)](unsigned width) {
      return Point{static_cast<int>(sample % width), static_cast<int>(sample / width)};
    };
    const Point at = is_luma ? place_in(recolor_tile.width) : place_in(recolor_tile.width / StepX);
    const Point in_plane{at.x + (is_luma ? corner.x : chroma_corner.x),
                         at.y + (is_luma ? corner.y : chroma_corner.y)};
    const Size plane = views.inputs[is_luma ? 0 : 1].size;
    if (in_plane.x >= plane.width || in_plane.y >= plane.height) continue;

    const Color codes = is_luma
                            ? Color{Real{tile.luma.quad(at.x, at.y)}, tile.chroma_at_luma(0, at, siting),
                                    tile.chroma_at_luma(1, at, siting)}
                            : Color{tile.luma_at_chroma(at, siting), Real{tile.chroma[0].quad(at.x, at.y)},
                                    Real{tile.chroma[1].quad(at.x, at.y)}};
    const Color color = recolored(launch, is_luma && is_subsampled, transformed(launch.coding.decode, codes));
    const bool is_alone = is_luma && (is_subsampled || views.outputs[1].data == nullptr);
    encode(launch, color, in_plane, is_luma ? 0 : 1, is_alone ? 1 : 3);
  }
}

}  // namespace
}  // namespace quads

const void* recolor_kernel(Point chroma_step) {
  using quads::recolor;
  const auto kernel = chroma_step.x == 1 ? (chroma_step.y == 1 ? recolor<1, 1> : recolor<1, 2>)
                                         : (chroma_step.y == 1 ? recolor<2, 1> : recolor<2, 2>);
  return reinterpret_cast<const void*>(kernel);
}

}  // namespace reelay::cuda

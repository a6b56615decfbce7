#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "filters/core/passes/mix_rule.hpp"
#include "filters/core/passes/steady_groups.hpp"
#include "pipeline/cuda/kernels/device_plane.hpp"
#include "pipeline/cuda/kernels/tile_grid.hpp"

// What the host tells the tile kernel. Plain data, with every pointer in device memory.
// NOLINTBEGIN(*-avoid-c-arrays)
namespace reelay::cuda {

inline constexpr int block_threads = 256;
/// What two blocks can each have on the smallest multiprocessor, with 64 KB.
inline constexpr std::size_t least_shared_bytes = 31 << 10;
/// Threads work on square patches of this side, and convolve runs of twice that length.
inline constexpr int patch_side = 4;
inline constexpr int run_length = 2 * patch_side;
inline constexpr int max_radius = 32;
/// Floats around each of a block's two buffers, into which a convolution may read for results that nobody
/// uses.
inline constexpr int buffer_margin = patch_side;

/// Rows of a shared buffer start at `row * pitch`, rounded down to four floats. With this pitch, neither
/// eight consecutive rows nor eight rows that lie four apart share a bank.
constexpr int skewed_pitch(int width) { return ((width + 7) & -16) + 9; }

constexpr int buffer_floats(Size size) {
  return round_up(size.height, patch_side) * skewed_pitch(size.width);
}

/// The side of a tile with its halo, if the halo is narrow and a multiprocessor has room for four of them.
inline constexpr int usual_side = 80;
inline constexpr int usual_pitch = skewed_pitch(usual_side);

/// The samples of a mix's subsampled planes that the patches in `box` need, from a corner that keeps loads
/// aligned.
constexpr Box others_box(const Box& box, Point step) {
  const int right = (box.right + patch_side - 1) & -patch_side;
  const int bottom = (box.bottom + patch_side - 1) & -patch_side;
  const int left = ((box.left >> 1) - 1) & -patch_side;
  if (step.y == 1) return {left, box.top, (right >> 1) + 1, bottom};
  return {left, (box.top >> 1) - 1, (right >> 1) + 1, (bottom >> 1) + 1};
}

/// A resample reads a code as that many times 2^-149. No float is large enough to undo that, so it takes two
/// factors.
struct RawScale {
  float first = 1;
  float second = 1;
};

constexpr RawScale raw_scale(Sample sample) {
  return sample == Sample::f32 ? RawScale{} : RawScale{0x1p120F, 0x1p29F};
}

/// How a block's threads share a grid with at most as many columns as there are threads: each takes every
/// `stride`th row of one column. A thread has only a few rows, so what the host can work out, it does.
struct Sharing {
  static constexpr Sharing of(int columns) {
    return {columns, block_threads / columns, ceil_div(1 << 16, columns)};
  }
  static constexpr Sharing of_patches(int length) { return of(ceil_div(length, patch_side)); }

  int columns = 0;
  int stride = 0;
  int per_column = 0;  ///< In 65,536ths, rounded up, which divides a thread's number exactly.
};

/// Where a group of outputs finds its inputs and its weights.
struct alignas(8) TapRange {
  int first = 0;
  int weights = 0;  ///< Groups with equal weights share them, so at the usual ratios they all stay in cache.
};

struct AxisTable {
  const TapRange* windows = nullptr;
  const float4* weights = nullptr;
  int span = 0;
  SteadyGroups steady;
};

/// One axis of a convolution. It reads lines along the rows of one buffer, and writes them to the columns of
/// the other. Places are in floats from the start of shared memory.
struct LinePass {
  const float4* weights = nullptr;  ///< From the centre outwards.
  int radius = 0;
  bool is_unsharp = false;
  Unsharp unsharp;
  int lines = 0;
  int per_line = 0;  ///< As in a `Sharing`.
  int length = 0;
  int share = 0;  ///< Of that, for each thread. Both are whole runs.
  int from = 0;
  int from_pitch = 0;
  int to = 0;
  int to_pitch = 0;
};

enum class Head : std::uint8_t { copy, resample, mix };

struct CopyHead {
  Point at;
  bool has_background = false;
  bool has_fill = false;
  float fill = 0;
  bool has_coverage = false;
  float clear = 0;
};

struct ResampleHead {
  AxisTable x;
  AxisTable y;
  /// With 2, the input is the chroma of NV12 or P010, taken as one plane, and the next job's output is made
  /// too.
  int planes = 1;
  int rounds = 1;  ///< More only if the shrink is so steep that a tile's input takes several chunks.
  int chunk = 0;   ///< A plane's input columns that fit the second buffer.
  int pitch = 0;   ///< Of the second buffer.
  Sharing down;    ///< Of a chunk, in patches.
  Sharing across;  ///< Of the rows that the head makes, in patches.
};

struct MixHead {
  MixRule rule;
  int others = 0;
  float gains[2]{};
  Point step;
  Point siting;
  Sharing sums;  ///< Of the patches of subsampled planes.
  int sums_pitch = 0;
};

/// A `Job`, cut into tiles of one block each. It changes only with the plan.
struct TileJob {
  /// Sets what follows from the size of a tile with its margin alone.
  constexpr void lay_out(Size region) {
    pitch = skewed_pitch(region.width);
    second_buffer = buffer_floats(region) + 2 * buffer_margin;
    filled = Sharing::of_patches(region.width);
    const int sums_width = others_box({0, 0, region.width, region.height}, {2, 1}).width();
    mix.sums = Sharing::of_patches(sums_width);
    mix.sums_pitch = round_up(sums_width, patch_side);
  }

  // Each line of 64 bytes that a block reads costs it a wait, so what a variant needs lies together.
  int pitch = 0;          ///< Of the first buffer.
  int second_buffer = 0;  ///< In floats from the start of shared memory.
  Sharing filled;         ///< Of the patches that the head makes.
  ResampleHead resample;

  Size tile;
  float max_code = 0;
  Head head = Head::copy;
  bool rescales = false;
  float gain = 1;
  float offset = 0;
  float output_max_code = 0;

  Point halo;
  Point margin;  ///< The halo in whole patches.
  Sharing stored;
  int pass_count = 0;
  MixHead mix;
  CopyHead copy;
};

/// The part of a job that may change with every frame.
struct JobViews {
  DevicePlane output;  ///< Empty if the job rests.
  DevicePlane inputs[3];
  Word word_of_inputs = Word::none;  ///< If they all have it, and their rows end with one.
  float opacity = 1;
  bool operator==(const JobViews&) const = default;
};

/// The one parameter of a kernel without convolutions. A graph is retargeted the faster, the smaller that is.
struct PlainTileLaunch {
  TileGrid grid;
  JobViews views[TileGrid::max_jobs];
  TileJob jobs[TileGrid::max_jobs];
};

/// That of the others.
struct TileLaunch : PlainTileLaunch {
  static constexpr int max_passes = 8;

  LinePass passes[TileGrid::max_jobs][max_passes];
};
static_assert(sizeof(TileLaunch) <= 4096, "the most that CUDA 12.0 takes");

/// Launches that need only a part of the kernel get a variant without the rest, which leaves registers for
/// what remains. In the `usual` one no job resamples or blends, tiles with their margin have the
/// `usual_side`, and convolutions have a radius up to 8 and no threshold.
enum class KernelVariant : std::uint8_t { resample_only, usual, no_resample, whole, blend };

/// For `cudaLaunchKernel` and its kin.
const void* tile_kernel(KernelVariant variant);

}  // namespace reelay::cuda
// NOLINTEND(*-avoid-c-arrays)

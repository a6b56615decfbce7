#include "pipeline/cuda/kernels/convolve.cuh"
#include "pipeline/cuda/kernels/pointwise.cuh"
#include "pipeline/cuda/kernels/resample.cuh"

namespace reelay::cuda {
namespace {

extern __shared__ __align__(sizeof(Quad)) float shared_memory[];

__device__ __forceinline__ void store_patch(const TileJob& job, const DevicePlane& output, Point corner,
                                            Patch patch) {
  if (job.rescales) {
    for_each_sample(patch, [&](float& value, int, int) {
      value = clamp_code(affine(value, job.gain, job.offset), job.output_max_code);
    });
  }
  write_rows<patch_side>(output, corner, patch.rows);
}

/// Where a resample puts its results if convolutions may follow.
struct IntoTile {
  static constexpr bool has_rounds = true;

  __device__ void keep(int /*plane*/, int x, int y, const Patch& sums) const { tile.set_patch(x, y, sums); }
  __device__ Patch kept(int x, int y) const { return tile.patch(x, y); }

  const SharedTile& tile;
};

struct IntoOutputs {
  static constexpr bool has_rounds = false;

  __device__ void keep(int plane, int x, int y, const Patch& sums) const {
    store_patch(job, views[plane].output, {x, y}, sums);
  }

  const TileJob& job;
  const JobViews* views;
};

/// It may reach beyond the plane.
__device__ __forceinline__ Box box_of(const TileJob& job, Point number) {
  const Point corner{number.x * job.tile.width, number.y * job.tile.height};
  return {corner.x, corner.y, corner.x + job.tile.width, corner.y + job.tile.height};
}

__device__ __forceinline__ Box cut_at(Size plane, const Box& box) {
  return {box.left, box.top, min(box.right, plane.width), min(box.bottom, plane.height)};
}

/// The head fills shared memory, the convolutions work there, and the store is the only write to global
/// memory.
template <KernelVariant Variant>
__device__ __forceinline__ void make_tile(const TileJob& job, const JobViews& views, const LinePass* passes,
                                          Point number) {
  const Size plane = views.output.size;
  if (plane.width == 0) return;

  const Box box = cut_at(plane, box_of(job, number));
  const Box region = box_of(job, number).grown(job.margin);
  const SharedTile tile{shared_memory + buffer_margin, job.pitch, {region.left, region.top}};
  float* spare = shared_memory + job.second_buffer;

  const Box filled = region.within(plane);
  if (Variant == KernelVariant::whole && job.head == Head::resample) {
    resample_tile(job.resample, job.max_code, views.inputs[0], filled, spare, IntoTile{tile});
  } else if (Variant == KernelVariant::blend) {
    blend_tile(job, views, filled, tile);
  } else if (job.head == Head::mix) {
    mix_tile(job, views, filled, tile, spare);
  } else {
    copy_tile(job, views, filled, tile);
  }

  if (job.pass_count > 0) {
    const Box needed = box.grown(job.halo);
    if (needed.left < 0 || needed.top < 0 || needed.right > plane.width || needed.bottom > plane.height) {
      __syncthreads();
      mirror_edges(tile, needed, plane);
    }
    convolve_tile<Variant == KernelVariant::usual>(job, passes, {box.width(), box.height()}, shared_memory);
  }
  __syncthreads();
  for_each_patch(job.stored, box,
                 [&](int x, int y) { store_patch(job, views.output, {x, y}, tile.patch(x, y)); });
}

template <KernelVariant Variant>
__global__ void __launch_bounds__(block_threads, 4) filter_tiles(const __grid_constant__ TileLaunch launch) {
  const auto [index, number] = launch.grid.place_of(static_cast<int>(blockIdx.x));
  if constexpr (Variant == KernelVariant::usual) {
    TileJob job = launch.jobs[index];
    job.lay_out({usual_side, usual_side});  // As constants, which spare most arithmetic on addresses.
    make_tile<Variant>(job, launch.views[index], launch.passes[index], number);
  } else {
    make_tile<Variant>(launch.jobs[index], launch.views[index], launch.passes[index], number);
  }
}

__global__ void __launch_bounds__(block_threads, 4)
    resample_tiles(const __grid_constant__ PlainTileLaunch launch) {
  const auto [index, number] = launch.grid.place_of(static_cast<int>(blockIdx.x));
  const TileJob& job = launch.jobs[index];
  const JobViews* views = launch.views + index;
  const Size plane = views->output.size;
  if (plane.width == 0) return;
  // The compiler keeps copies of parameters in the registers that a warp shares. It runs out of the others.
  resample_tile(ResampleHead(job.resample), job.max_code, DevicePlane(views->inputs[0]),
                cut_at(plane, box_of(job, number)), shared_memory, IntoOutputs{job, views});
}

}  // namespace

const void* tile_kernel(KernelVariant variant) {
  using enum KernelVariant;
  if (variant == resample_only) return reinterpret_cast<const void*>(resample_tiles);
  const auto kernel = variant == usual         ? filter_tiles<usual>
                      : variant == no_resample ? filter_tiles<no_resample>
                      : variant == blend       ? filter_tiles<blend>
                                               : filter_tiles<whole>;
  return reinterpret_cast<const void*>(kernel);
}

}  // namespace reelay::cuda

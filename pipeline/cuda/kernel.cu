#include "pipeline/cuda/convolve.cuh"
#include "pipeline/cuda/pointwise.cuh"
#include "pipeline/cuda/resample.cuh"

namespace reelay::cuda {
namespace {

__device__ __forceinline__ void store_tile(const TileJob& job, const SharedTile& tile, const Box& box,
                                           const DevicePlane& output) {
  for_each_patch(job.stored, box, [&](int x, int y) {
    Patch patch = tile.patch(x, y);
    if (job.rescales) {
      for_each_sample(patch, [&](float& value, int, int) {
        value = clamp_code(affine(value, job.gain, job.offset), job.output_max_code);
      });
    }
    write_rows<patch_side>(output, {x, y}, patch.rows);
  });
}

/// The head fills shared memory, the convolutions work there, and the store is the only write to global
/// memory.
template <KernelVariant Variant>
__device__ __forceinline__ void make_tile(const TileJob& job, const JobViews& views, const LinePass* passes,
                                          Point number) {
  extern __shared__ __align__(sizeof(Quad)) float shared_memory[];
  const Size plane = views.output.size;
  if (plane.width == 0) return;

  const Point corner{number.x * job.tile.width, number.y * job.tile.height};
  const Box whole{corner.x, corner.y, corner.x + job.tile.width, corner.y + job.tile.height};
  const Box box{corner.x, corner.y, min(whole.right, plane.width), min(whole.bottom, plane.height)};
  const Box region = whole.grown(Variant == KernelVariant::resample_only ? Point{} : job.margin);
  const SharedTile tile{shared_memory + buffer_margin, job.pitch, {region.left, region.top}};
  float* spare = shared_memory + job.second_buffer;

  const Box filled = Variant == KernelVariant::resample_only ? box : region.within(plane);
  const DevicePlane& input = views.inputs[0];
  if (Variant == KernelVariant::resample_only) {
    // The compiler keeps copies of parameters in the registers that a warp shares. It runs out of the others.
    ResampleHead head = job.resample;
    head.rounds = 1;
    resample_tile(head, job.max_code, DevicePlane(input), filled, tile, spare);
  } else if (Variant == KernelVariant::whole && job.head == Head::resample) {
    resample_tile(job.resample, job.max_code, input, filled, tile, spare);
  } else if (Variant == KernelVariant::blend) {
    blend_tile(job, views, filled, tile);
  } else if (job.head == Head::mix) {
    mix_tile(job, views, filled, tile, spare);
  } else {
    copy_tile(job, views, filled, tile);
  }
  __syncthreads();

  if (Variant != KernelVariant::resample_only && job.pass_count > 0) {
    const Box needed = box.grown(job.halo);
    if (needed.left < 0 || needed.top < 0 || needed.right > plane.width || needed.bottom > plane.height) {
      mirror_edges(tile, needed, plane);
      __syncthreads();
    }
    const Size size{box.width(), box.height()};
    if (Variant == KernelVariant::no_resample && job.is_usual) {
      convolve_tile<true>(job, passes, size, shared_memory);
    } else {
      convolve_tile<false>(job, passes, size, shared_memory);
    }
  }
  store_tile(job, tile, box, views.output);
}

template <KernelVariant Variant>
__global__ void __launch_bounds__(block_threads, 4) filter_tiles(const __grid_constant__ TileLaunch launch) {
  const auto [job, tile] = launch.grid.place_of(static_cast<int>(blockIdx.x));
  make_tile<Variant>(launch.jobs[job], launch.views[job], launch.passes[job], tile);
}

__global__ void __launch_bounds__(block_threads, 4)
    resample_tiles(const __grid_constant__ PlainTileLaunch launch) {
  const auto [job, tile] = launch.grid.place_of(static_cast<int>(blockIdx.x));
  make_tile<KernelVariant::resample_only>(launch.jobs[job], launch.views[job], nullptr, tile);
}

}  // namespace

const void* tile_kernel(KernelVariant variant) {
  using enum KernelVariant;
  if (variant == resample_only) return reinterpret_cast<const void*>(resample_tiles);
  const auto kernel = variant == no_resample ? filter_tiles<no_resample>
                      : variant == blend     ? filter_tiles<blend>
                                             : filter_tiles<whole>;
  return reinterpret_cast<const void*>(kernel);
}

}  // namespace reelay::cuda

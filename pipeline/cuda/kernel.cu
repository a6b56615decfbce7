#include "pipeline/cuda/convolve.cuh"
#include "pipeline/cuda/pointwise.cuh"
#include "pipeline/cuda/resample.cuh"

namespace reelay::cuda {
namespace {

__device__ __forceinline__ void store_tile(const TileJob& job, const SharedTile& tile, const Box& box,
                                           const PlaneView& output) {
  const ThreadRows mine(job.stored, patches_in(box.width()));
  const int x = box.left + mine.column * patch_side;
  if (job.rescales) {
    mine.for_each_row(box.top, box.bottom, patch_side, [&](int y) {
      Patch patch = tile.patch(x, y);
      for_each_sample(patch, [&](float& value, int, int) {
        value = clamp_code(affine(value, job.gain, job.offset), job.output_max_code);
      });
      tile.set_patch(x, y, patch);
    });
  }
  with_writer(output, x, [&](auto write) {
    mine.for_each_row(box.top, box.bottom, patch_side, [&](int y) {
      const Patch patch = tile.patch(x, y);
      std::byte* first = output.at(x, y);
      for (int row = 0; row < patch_side; ++row, first += output.pitch) {
        if (y + row < box.bottom) write(first, patch.rows[row]);
      }
    });
  });
}

/// Each block makes one tile of one job: the head fills shared memory, the convolutions work there, and the
/// store is the only write to global memory.
template <KernelVariant Variant>
__global__ void __launch_bounds__(block_threads, 4) filter_tiles(const __grid_constant__ TileLaunch launch) {
  extern __shared__ __align__(sizeof(Quad)) float shared_memory[];
  const int block = static_cast<int>(blockIdx.x);
  int index = 0;
  for (int later = 1; later < TileLaunch::max_jobs; ++later)
    index += block >= launch.first_blocks[later] ? 1 : 0;
  const TileJob& job = launch.jobs[index];
  const JobViews& views = launch.views[index];
  const Size plane = views.output.size;
  if (plane.width == 0) return;

  const int tile_row =
      static_cast<int>(__umulhi(2 * (block - launch.first_blocks[index]), job.per_tile_across));
  const Point corner{(block - launch.first_blocks[index] - tile_row * job.tiles_across) * job.tile.width,
                     tile_row * job.tile.height};
  const Box whole{corner.x, corner.y, corner.x + job.tile.width, corner.y + job.tile.height};
  const Box box = whole.within(plane);
  const Box region = whole.grown(padded(job.halo));
  const SharedTile tile{
      shared_memory + buffer_margin, skewed_pitch(region.width()), {region.left, region.top}};
  float* spare = shared_memory + job.second_buffer;

  const Box filled = region.within(plane);
  const PlaneView& input = views.inputs[0];
  if (Variant == KernelVariant::resample_only ||
      (Variant == KernelVariant::whole && job.head == Head::resample)) {
    resample_tile(job, input, filled, tile, spare);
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
    convolve_tile(job, {box.width(), box.height()}, shared_memory);
  }
  store_tile(job, tile, box, views.output);
}

}  // namespace

const void* tile_kernel(KernelVariant variant) {
  using enum KernelVariant;
  const auto kernel = variant == resample_only ? filter_tiles<resample_only>
                      : variant == no_resample ? filter_tiles<no_resample>
                      : variant == blend       ? filter_tiles<blend>
                                               : filter_tiles<whole>;
  return reinterpret_cast<const void*>(kernel);
}

}  // namespace reelay::cuda

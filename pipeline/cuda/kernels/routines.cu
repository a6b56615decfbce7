// Runs the filters' routines, with a block for each team.

#include "generated/routines.hpp"
#include "pipeline/cuda/kernels/routines.hpp"

namespace reelay::cuda {
namespace {

constexpr int warp = 32;

/// As filters/core/passes/routine.hpp describes it.
template <int Members>
struct BlockTeam {
  __device__ __forceinline__ void for_each(int items, auto work) const {
    for (int i = threadIdx.x; i < items; i += Members) work(i);
    __syncthreads();
  }

  /// A warp keeps to one row, which spares a division.
  __device__ __forceinline__ void for_each_row(const Box box, auto row) const {
    for (int y = box.top + threadIdx.x / warp; y < box.bottom; y += Members / warp) {
      const auto work = row(y);
#pragma unroll 2
      for (int x = box.left + threadIdx.x % warp; x < box.right; x += warp) work(x);
    }
    __syncthreads();
  }

  __device__ __forceinline__ void for_each(const Box box, auto work) const {
    for_each_row(box, [&](int y) { return [&work, y](int x) { work(x, y); }; });
  }

  __device__ __forceinline__ void copy(const Box box, auto from, auto to) const {
    for_each(box, [=](int x, int y) { to.put(x, y, from.at(x, y)); });
  }

  __device__ __forceinline__ void once(auto work) const {
    if (threadIdx.x == 0) work();
    __syncthreads();
  }

  __device__ __forceinline__ int count(int items, auto is_one) const {
    int total = 0;
    for (int first = 0; first < items; first += Members)
      total +=
          __syncthreads_count(first + threadIdx.x < items && is_one(first + static_cast<int>(threadIdx.x)));
    return total;
  }

  __device__ __forceinline__ bool any(const Box box, auto is_one) const {
    bool found = false;
    for_each(box, [&](int x, int y) { found |= is_one(x, y); });
    return __syncthreads_or(found);
  }

  __device__ __forceinline__ int select(int items, auto is_one, auto place) const {
    const int lane = threadIdx.x % warp;
    const int own_warp = threadIdx.x / warp;
    int total = 0;
    for (int first = 0; first < items; first += Members) {
      const int item = first + threadIdx.x;
      const bool chosen = item < items && is_one(item);
      const unsigned votes = __ballot_sync(~0U, chosen);
      if (lane == 0) chosen_in_warp[own_warp] = __popc(votes);
      const int chosen_now = __syncthreads_count(chosen);
      if (chosen) {
        int rank = total + __popc(votes & ((1U << lane) - 1));
        for (int earlier = 0; earlier < own_warp; ++earlier) rank += chosen_in_warp[earlier];
        place(item, rank);
      }
      total += chosen_now;
      __syncthreads();
    }
    return total;
  }

  Point index;
  int* chosen_in_warp;
};

template <class Code>
__global__ void __launch_bounds__(Code::members) run_routine(const __grid_constant__ RoutineLaunch launch) {
  using Shared = typename Code::Shared;
  __shared__ __align__(16) std::byte shared[sizeof(Shared)];
  __shared__ int chosen_in_warp[Code::members / warp];
  const RoutineCall& call = launch.calls[blockIdx.z];
  const BlockTeam<Code::members> team{{static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y)},
                                      chosen_in_warp};
  if (call.views.output.data == nullptr || team.index.x >= call.teams.width ||
      team.index.y >= call.teams.height)
    return;
  reinterpret_cast<const Code&>(call.settings).run(call.views, team, reinterpret_cast<Shared&>(shared));
}

}  // namespace

RoutineKernel routine_kernel(std::string_view routine) {
  return with_routine(routine, []<class Code>(Code) {
    return RoutineKernel{reinterpret_cast<const void*>(run_routine<Code>), Code::members};
  });
}

}  // namespace reelay::cuda

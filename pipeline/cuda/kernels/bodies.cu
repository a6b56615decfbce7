// Runs the filters' bodies, a patch to a thread, on inputs that the block has put into shared memory.

#include "generated/body_settings.hpp"
#include "pipeline/cuda/kernels/bodies.hpp"
#include "pipeline/cuda/kernels/body_math.cuh"
#include "pipeline/cuda/kernels/staged_plane.cuh"

namespace reelay::cuda {
namespace quads {
namespace {

template <class Body>
using Input = StagedPlane<body_tile.width, body_tile.height, Body::reach.x, Body::reach.y>;

/// Those of a patch, and of the rows that it reaches.
template <class Body>
using RowTerms = std::array<Real, row_terms_of<Body>>[body_patch.height + 2 * Body::reach.y];

/// One quad, and also the run that holds it.
template <class Body>
struct Site {
  REELAY_SAMPLE_FUNCTION Real read(int input, int dx = 0, int dy = 0) const {
    return {inputs[input].quad(patch.x, patch.y + row + dy, dx)};
  }
  REELAY_SAMPLE_FUNCTION Real row_term(int index, int dy) const {
    return terms[Body::reach.y + row + dy][index];
  }
  REELAY_SAMPLE_FUNCTION void write(int output, Real result) const {
    results[output].rows[row] = result.parts;
  }
  REELAY_SAMPLE_FUNCTION void write_clamped(int output, Real result, float max_code) const {
    write(output, clamp_code(result, max_code));
  }
  REELAY_SAMPLE_FUNCTION Real look_up(Real index) const { return table.at(index); }

  REELAY_SAMPLE_FUNCTION void copy(int input) const { write(0, read(input)); }
  REELAY_SAMPLE_FUNCTION const Site* begin() const { return this; }
  REELAY_SAMPLE_FUNCTION const Site* end() const { return this + 1; }

  const Input<Body>* inputs;
  const RowTerms<Body>& terms;
  Point patch;  ///< Its corner in the tile.
  int row;      ///< In the patch.
  Patch* results;
  Table table;
  int y;
  FramePosition position;
  float value;
};

#include "generated/body.inl"

template <class Body>
__global__ void __launch_bounds__(body_threads, 5) run_body(const __grid_constant__ BodyLaunch launch) {
  __shared__ Input<Body> inputs[Body::inputs];
  static_assert(sizeof(inputs) <= least_shared_bytes);
  const auto [job, tile] = launch.grid.place_of(static_cast<int>(blockIdx.x));
  const BodyCall& call = launch.calls[job];
  const Size plane = call.views.outputs[0].size;
  if (plane.width == 0) return;
  const Point corner{tile.x * body_tile.width, tile.y * body_tile.height};
  Input<Body>::template load<body_threads, Body::inputs>(inputs, call.views.inputs, corner);
  __syncthreads();
  constexpr int reach = Body::reach.y;
  if constexpr (reach > 0) {
    if (corner.y == 0 || corner.y + body_tile.height + reach > plane.height) {
#pragma unroll 1
      for (auto& input : inputs) input.template reflect_rows<body_threads>(corner.y, plane.height);
      __syncthreads();
    }
  }

  constexpr unsigned across = body_tile.width / body_patch.width;
  const Point patch{static_cast<int>(threadIdx.x % across) * body_patch.width,
                    static_cast<int>(threadIdx.x / across) * body_patch.height};
  const Point first{corner.x + patch.x, corner.y + patch.y};
  if (first.x >= plane.width || first.y >= plane.height) return;
  const auto& settings = reinterpret_cast<const typename Body::Settings&>(call.settings);
  RowTerms<Body> terms;
  Patch results[max_body_outputs]{};
  const auto site = [&](int row) {
    return Site<Body>{inputs,          terms,        patch,         row,
                      results,         {call.table}, first.y + row, call.views.position,
                      call.views.value};
  };
#pragma unroll
  for (int row = row_terms_of<Body> > 0 ? -2 * reach : 0; row < body_patch.height; ++row) {
    if constexpr (row_terms_of<Body> > 0) terms[row + 2 * reach] = Body::terms_of_row(site(row), reach);
    if (row >= 0) Body::apply(settings, site(row));
  }
#pragma unroll
  for (int i = 0; i < max_body_outputs; ++i) {
    const DevicePlane& output = call.views.outputs[i];
    if (output.data == nullptr) break;
    write_rows<body_patch.height>(output, first, results[i].rows);
  }
}

}  // namespace
}  // namespace quads

const void* body_kernel(std::string_view body) {
  const void* kernel = nullptr;
  quads::with_body(number_of_body(body),
                   [&]<class Body>(Body) { kernel = reinterpret_cast<const void*>(quads::run_body<Body>); });
  return kernel;
}

}  // namespace reelay::cuda

// Runs the filters' bodies, a patch to a thread, on inputs that the block has put into shared memory.

#include "generated/body_settings.hpp"
#include "pipeline/cuda/bodies.hpp"
#include "pipeline/cuda/body_math.cuh"
#include "pipeline/cuda/staged_plane.cuh"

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
__global__ void __launch_bounds__(body_threads, 4) run_body(const __grid_constant__ BodyLaunch launch) {
  __shared__ Input<Body> inputs[Body::inputs];
  static_assert(sizeof(inputs) <= least_shared_bytes);
  const BodyCall& call = launch.calls[blockIdx.z];
  const Size plane = call.views.outputs[0].size;
  const Point corner{static_cast<int>(blockIdx.x) * body_tile.width,
                     static_cast<int>(blockIdx.y) * body_tile.height};
  if (corner.x >= plane.width || corner.y >= plane.height) return;
#pragma unroll 1
  for (int i = 0; i < Body::inputs; ++i)
    inputs[i].template load<body_threads, RowsBeyond::reflect>(call.views.inputs[i], corner);
  __syncthreads();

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
  constexpr int reach = Body::reach.y;
#pragma unroll
  for (int row = row_terms_of<Body> > 0 ? -2 * reach : 0; row < body_patch.height; ++row) {
    if constexpr (row_terms_of<Body> > 0) terms[row + 2 * reach] = Body::terms_of_row(site(row), reach);
    if (row >= 0) Body::apply(settings, site(row));
  }
#pragma unroll
  for (int i = 0; i < max_body_outputs; ++i) {
    const PlaneView& output = call.views.outputs[i];
    if (output.data == nullptr) break;
    with_writer(output, first.x, [&](auto write) {
      for (int row = 0; row < body_patch.height; ++row) {
        if (first.y + row < plane.height) write(output.at(first.x, first.y + row), results[i].rows[row]);
      }
    });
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

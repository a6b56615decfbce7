// Runs the filters' bodies, a sample to a thread, on inputs that the block has put into shared memory.

#include <stdexcept>
#include <string>

#include "generated/body_settings.hpp"
#include "pipeline/cuda/bodies.hpp"
#include "pipeline/cuda/device_math.cuh"

namespace reelay::cuda {
namespace {

/// One sample, and also the run that holds it.
template <class Body>
struct Site {
  REELAY_SAMPLE_FUNCTION Real read(int input, int dx = 0, int dy = 0) const {
    return first_input[input * input_distance + dy * pitch + dx];
  }
  REELAY_SAMPLE_FUNCTION Real row_term(int index, int dy) const {
    return Body::terms_of_row(*this, dy)[index];
  }
  REELAY_SAMPLE_FUNCTION void write(int output, Real result) const { results[output] = result; }
  REELAY_SAMPLE_FUNCTION void write_clamped(int output, Real result, float max_code) const {
    write(output, clamp_code(result, max_code));
  }
  REELAY_SAMPLE_FUNCTION Real look_up(Real index) const {
    return __ldg(table + (__float_as_uint(index + 0x1p23F) & 0x7FFFFF));
  }
  REELAY_SAMPLE_FUNCTION Real x() const { return static_cast<float>(column); }

  REELAY_SAMPLE_FUNCTION void copy(int input) const { write(0, read(input)); }
  REELAY_SAMPLE_FUNCTION const Site* begin() const { return this; }
  REELAY_SAMPLE_FUNCTION const Site* end() const { return this + 1; }

  const float* first_input;
  int input_distance;
  int pitch;
  float* results;
  const float* table;
  int column;
  int y;
  FramePosition position;
  float value;
};

#include "generated/bodies.inl"

template <int Width, int Height>
__device__ __forceinline__ void load_input(const PlaneView& input, Point corner, float* to) {
  constexpr int columns = Width / 4;
  constexpr int stride = block_threads / columns;
  const int column = static_cast<int>(threadIdx.x) % columns;
  const int first_row = static_cast<int>(threadIdx.x) / columns;
  if (first_row >= stride) return;
  const RawScale scale = raw_scale(input.sample);
  with_raw_reader(input, corner.x + 4 * column, [&](const std::byte* top, auto read) {
    for (int row = first_row; row < Height; row += stride) {
      Quad quad = read(top + std::ptrdiff_t{reflect(corner.y + row, input.size.height)} * input.pitch);
      for (float& value : quad.values) value = value * scale.first * scale.second;
      reinterpret_cast<float4*>(to)[row * columns + column] = to_word(quad);
    }
  });
}

template <class Body>
__global__ void __launch_bounds__(block_threads) run_body(const __grid_constant__ BodyLaunch launch) {
  constexpr Point halo{round_up(Body::reach.x, 4), Body::reach.y};
  constexpr int width = body_tile.width + 2 * halo.x;
  constexpr int height = body_tile.height + 2 * halo.y;
  __shared__ __align__(sizeof(float4)) float inputs[Body::inputs][height][width];

  const BodyCall& call = launch.calls[blockIdx.z];
  const Size plane = call.views.outputs[0].size;
  const Point corner{static_cast<int>(blockIdx.x) * body_tile.width,
                     static_cast<int>(blockIdx.y) * body_tile.height};
  if (corner.x >= plane.width || corner.y >= plane.height) return;
#pragma unroll 1
  for (int i = 0; i < Body::inputs; ++i)
    load_input<width, height>(call.views.inputs[i], {corner.x - halo.x, corner.y - halo.y}, inputs[i][0]);
  __syncthreads();

  const auto& settings = reinterpret_cast<const typename Body::Settings&>(call.settings);
  const int column = static_cast<int>(threadIdx.x) % body_tile.width;
  const int x = corner.x + column;
  if (x >= plane.width) return;
#pragma unroll 1
  for (int row = static_cast<int>(threadIdx.x) / body_tile.width;
       row < min(body_tile.height, plane.height - corner.y); row += block_threads / body_tile.width) {
    float results[max_body_outputs]{};
    Body::apply(settings,
                Site<Body>{&inputs[0][halo.y + row][halo.x + column], width * height, width, results,
                           call.table, x, corner.y + row, call.views.position, call.views.value});
#pragma unroll
    for (int i = 0; i < max_body_outputs; ++i) {
      const PlaneView& output = call.views.outputs[i];
      if (output.data == nullptr) break;
      with_sample_type(output.sample, [&]<class Stored>(Stored) {
        store_sample<Stored>(results[i], output.at(x, corner.y + row), output.shift);
      });
    }
  }
}

}  // namespace

const void* body_kernel(std::string_view body) {
  const void* kernel = nullptr;
  if (!with_body(body, [&]<class Body>(Body) { kernel = reinterpret_cast<const void*>(run_body<Body>); })) {
    throw std::logic_error("no body is called " + std::string(body));
  }
  return kernel;
}

}  // namespace reelay::cuda

// A network's steps. A tensor is a plane of float4 for each four channels, so that a warp's loads are
// adjacent.
//
// The tensors are small, so a kernel's time is mostly its trips to memory. Each therefore asks for as much as
// it can before it waits.

#include <algorithm>

#include "pipeline/cuda/kernels/device_math.cuh"
#include "pipeline/cuda/kernels/network.hpp"

namespace reelay::cuda {
namespace {

#include "filters/core/network/network_math.inl"

template <class Function, class... Words>
__device__ __forceinline__ float4 each(Function function, const Words&... words) {
  return {function(words.x...), function(words.y...), function(words.z...), function(words.w...)};
}

__device__ __forceinline__ float4 operator+(float4 a, float4 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

__device__ __forceinline__ float4 weighed(float value, float4 weights, float4 sums) {
  return each([=](float weight, float sum) { return mul_add(value, weight, sum); }, weights, sums);
}

__device__ __forceinline__ float4 rectified(float4 sums, Activation activation) {
  return each([=](float sum) { return rectified(sum, activation); }, sums);
}

__device__ __forceinline__ float4* quad_in(float* arena, const Tensor& tensor, int quad, int x, int y) {
  return reinterpret_cast<float4*>(arena + tensor.offset) +
         (quad * tensor.size.height + y) * tensor.size.width + x;
}

/// Copies `Quads` of each of a layer's rows to shared memory.
template <int Quads>
__device__ __forceinline__ void stage_weights(const float* all, const Weights& layer, int first_quad,
                                              float4* to) {
  const float4* from = reinterpret_cast<const float4*>(all + layer.offset) + first_quad;
  for (int i = threadIdx.x; i < (1 + layer.taps) * Quads; i += blockDim.x)
    to[i] = __ldg(from + i / Quads * (layer.pitch() / 4) + i % Quads);
}

__global__ void run_stem(const __grid_constant__ StepLaunch<StemStep> launch) {
  constexpr int quads = channel_group / 4;
  constexpr int taps = StemStep::side * StemStep::side * StemStep::planes;
  __shared__ float4 weights[(1 + taps) * quads];
  const StemStep& step = launch.step;
  const int x = blockIdx.x * network_tile_width + threadIdx.x % network_tile_width;
  const int y = blockIdx.y * launch.tile_height + threadIdx.x / network_tile_width;
  float values[taps];
#pragma unroll
  for (int tap = 0; tap < taps; ++tap) {
    const PlaneView& plane = launch.views.planes[tap % StemStep::planes];
    const unsigned column =
        x * step.footprint.stride - step.footprint.padding.x + tap / StemStep::planes % StemStep::side;
    const unsigned row =
        y * step.footprint.stride - step.footprint.padding.y + tap / StemStep::planes / StemStep::side;
    const bool inside = column < plane.size.width && row < plane.size.height;
    values[tap] = inside ? __ldg(reinterpret_cast<const float*>(plane.data + row * plane.pitch) + column) : 0;
  }
  stage_weights<quads>(launch.weights, step.weights, blockIdx.z * quads, weights);
  __syncthreads();
  if (x >= step.result.size.width || y >= step.result.size.height) return;
#pragma unroll
  for (int quad = 0; quad < quads; ++quad) {
    float4 sums = weights[quad];
#pragma unroll
    for (int tap = 0; tap < taps; ++tap) sums = weighed(values[tap], weights[(1 + tap) * quads + quad], sums);
    *quad_in(launch.views.arena, step.result, blockIdx.z * quads + quad, x, y) =
        rectified(sums, step.weights.activation);
  }
}

enum class Reading { plain, mixed, enlarged };

/// One pixel of an operand.
template <Reading How>
class OperandPixel {
 public:
  __device__ __forceinline__ OperandPixel(float* arena, const Operand& operand, int x, int y)
      : plane_(static_cast<int>(operand.tensor.size.area())),
        addend_plane_(static_cast<int>(operand.addend.size.area())) {
    const int shift = How == Reading::enlarged ? 1 : 0;
    own_ = quad_in(arena, operand.tensor, 0, x >> shift, y >> shift);
    const Size size = operand.tensor.size;
    across_ = second_nearest(x, size.width) - x / 2;
    down_ = (second_nearest(y, size.height) - y / 2) * size.width;
    if (operand.gate.exists()) gate_ = quad_in(arena, operand.gate, 0, 0, 0);
    const int repeats = operand.addend_repeats ? 1 : 0;
    if (operand.addend.exists()) addend_ = quad_in(arena, operand.addend, 0, x >> repeats, y >> repeats);
  }

  __device__ __forceinline__ float4 read(int quad) const {
    const float4* own = own_ + quad * plane_;
    float4 value = __ldg(own);
    if constexpr (How == Reading::plain) return value;
    if constexpr (How == Reading::enlarged) {
      value = each([](float a, float b, float c, float d) { return leaning(leaning(a, b), leaning(c, d)); },
                   value, __ldg(own + down_), __ldg(own + across_), __ldg(own + across_ + down_));
    }
    // Neutral values in place of branches let a batch's loads go out together.
    const float4 gate = gate_ != nullptr ? __ldg(gate_ + quad) : float4{1, 1, 1, 1};
    value = each([](float a, float b) { return a * b; }, value, gate);
    if constexpr (How == Reading::enlarged) return value;
    return value +
           (addend_ != nullptr ? __ldg(addend_ + quad * addend_plane_) : float4{-0.0F, -0.0F, -0.0F, -0.0F});
  }

 private:
  const float4* own_;
  const float4* gate_ = nullptr;
  const float4* addend_ = nullptr;
  int plane_;
  int addend_plane_;
  int across_;
  int down_;
};

template <int Side, int Quads>
__device__ __forceinline__ float4 depthwise_sum(const float4* corner, int width, const float4* weights) {
  float4 sums = weights[0];
#pragma unroll
  for (int tap = 0; tap < Side * Side; ++tap) {
    sums = each([](float value, float weight, float sum) { return mul_add(value, weight, sum); },
                corner[tap / Side * width + tap % Side], weights[(1 + tap) * Quads], sums);
  }
  return sums;
}

/// From the pointwise results of the block's `region`, which are in shared memory.
template <int Quads>
__device__ __forceinline__ void run_depthwise(const StepLaunch<BlockStep>& launch, const float4* values,
                                              Size region, const float4* weights) {
  const BlockStep& step = launch.step;
  const auto [side, stride, padding] = step.footprint;
  for (int item = threadIdx.x; item < network_tile_width * launch.tile_height * Quads; item += blockDim.x) {
    const int column = item % network_tile_width;
    const int quad = item / (2 * network_tile_width) % Quads;
    const int row = item / (2 * network_tile_width * Quads) * 2 + item / network_tile_width % 2;
    const float4* corner = values + (quad * region.height + row * stride) * region.width + column * stride;
    float4 result = rectified(side == 3 ? depthwise_sum<3, Quads>(corner, region.width, weights + quad)
                                        : depthwise_sum<5, Quads>(corner, region.width, weights + quad),
                              step.depthwise.activation);
    if (step.adds_pointwise) result = result + corner[padding.y * region.width + padding.x];
    const int x = blockIdx.x * network_tile_width + column;
    const int y = blockIdx.y * launch.tile_height + row;
    if (step.result.exists() && x < step.size.width && y < step.size.height)
      *quad_in(launch.views.arena, step.result, blockIdx.z * Quads + quad, x, y) = result;
    if (!step.pooled.exists()) continue;
    result = each(
        [](float value) {
          value = greater(value, __shfl_xor_sync(~0U, value, 1));
          return greater(value, __shfl_xor_sync(~0U, value, network_tile_width));
        },
        result);
    if ((x | y) % 2 == 0 && x / 2 < step.pooled.size.width && y / 2 < step.pooled.size.height)
      *quad_in(launch.views.arena, step.pooled, blockIdx.z * Quads + quad, x / 2, y / 2) = result;
  }
}

/// A block makes some channels of one tile. It has a thread for each pixel that the depthwise layer reads.
template <Reading How, int Quads>
__global__ void __launch_bounds__(most_block_step_threads)
    run_block(const __grid_constant__ StepLaunch<BlockStep> launch) {
  extern __shared__ float4 shared_quads[];
  const BlockStep& step = launch.step;
  float4* const weights = shared_quads;
  float4* const depthwise_weights = weights + (1 + step.pointwise.taps) * Quads;
  float4* const values = depthwise_weights + (1 + step.depthwise.taps) * Quads;
  const auto [side, stride, padding] = step.footprint;
  const Size region{(network_tile_width - 1) * stride + side, (launch.tile_height - 1) * stride + side};
  const int pixels = region.width * region.height;
  const int row = threadIdx.x / region.width;
  const int x = blockIdx.x * network_tile_width * stride - padding.x + threadIdx.x - row * region.width;
  const int y = blockIdx.y * launch.tile_height * stride - padding.y + row;
  const Size input = step.input.size();
  const bool inside = row < region.height && x >= 0 && y >= 0 && x < input.width && y < input.height;
  const int first_quad = blockIdx.z * Quads;

  constexpr int batch = How == Reading::plain && Quads < 4 ? 8 : 4;
  const int input_quads = step.pointwise.taps / 4;
  const OperandPixel<How> pixel(launch.views.arena, step.input, inside ? x : 0, inside ? y : 0);
  float4 coming[batch];
  const auto ask_for = [&](int first) {
#pragma unroll
    for (int i = 0; i < batch; ++i) coming[i] = pixel.read(min(first + i, input_quads - 1));
  };
  ask_for(0);
  float4 residual[Quads];
#pragma unroll
  for (int quad = 0; quad < Quads; ++quad) {
    residual[quad] = inside && step.residual.exists()
                         ? __ldg(quad_in(launch.views.arena, step.residual, first_quad + quad, x, y))
                         : float4{-0.0F, -0.0F, -0.0F, -0.0F};
  }
  stage_weights<Quads>(launch.weights, step.pointwise, first_quad, weights);
  if (step.depthwise.taps > 0)
    stage_weights<Quads>(launch.weights, step.depthwise, first_quad, depthwise_weights);
  __syncthreads();

  float4 sums[Quads];
#pragma unroll
  for (int quad = 0; quad < Quads; ++quad) sums[quad] = weights[quad];
  for (int first = 0; inside && first < input_quads; first += batch) {
    Quad arrived[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) arrived[i] = to_quad(coming[i]);
    if (first + batch < input_quads) ask_for(first + batch);
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (first + i >= input_quads) break;
#pragma unroll
      for (int k = 0; k < 4 * Quads; ++k)
        sums[k % Quads] =
            weighed(arrived[i][k / Quads], weights[(1 + 4 * (first + i)) * Quads + k], sums[k % Quads]);
    }
  }
#pragma unroll
  for (int quad = 0; quad < Quads; ++quad) {
    const float4 result = rectified(sums[quad], step.pointwise.activation);
    if (step.depthwise.taps > 0) {
      if (row < region.height) values[quad * pixels + threadIdx.x] = inside ? result : float4{};
    } else if (inside) {
      *quad_in(launch.views.arena, step.result, first_quad + quad, x, y) = result + residual[quad];
    }
  }
  if (step.depthwise.taps == 0) return;
  __syncthreads();
  run_depthwise<Quads>(launch, values, region, depthwise_weights);
}

__device__ __forceinline__ float4 sum_of_strand(float* arena, const Operand& input, int quad, int first,
                                                int step) {
  constexpr int batch = 6;
  const int pixels = static_cast<int>(input.tensor.size.area());
  const float4* own = quad_in(arena, input.tensor, quad, 0, 0);
  const float4* addend = input.addend.exists() ? quad_in(arena, input.addend, quad, 0, 0) : nullptr;
  float4 sum{};
  for (; first < pixels; first += batch * step) {
    float4 values[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int pixel = first + i * step;
      values[i] = (pixel < pixels ? __ldg(own + pixel) : float4{}) +
                  (pixel < pixels && addend != nullptr ? __ldg(addend + pixel) : float4{});
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) sum = sum + values[i];
  }
  return sum;
}

/// One block, since a second launch would take longer than most means do.
__global__ void __launch_bounds__(gate_threads)
    run_gate(const __grid_constant__ StepLaunch<GateStep> launch) {
  __shared__ float4 weights[GateStep::most_weights / 4];
  __shared__ float4 sums[gate_threads];
  __shared__ float4 values[2][Network::max_channels / 4];
  const GateStep& step = launch.step;
  const int thread = threadIdx.x;
  const auto* all_weights = reinterpret_cast<const float4*>(launch.weights + step.layers[0].offset);
  constexpr int words = ceil_div(GateStep::most_weights / 4, gate_threads);
  const int weight_words = (step.layers[0].floats() + step.layers[1].floats()) / 4;
  float4 coming[words];
#pragma unroll
  for (int i = 0; i < words; ++i)
    coming[i] = __ldg(all_weights + min(thread + i * gate_threads, weight_words - 1));

  const int strands = step.strands();
  const int strand = thread & (strands - 1);
  const int quad = thread / strands;
  const bool adds = quad < step.layers[0].taps / 4;
  float4 sum = adds ? sum_of_strand(launch.views.arena, step.input, quad, strand, strands) : float4{};
#pragma unroll
  for (int i = 0; i < words; ++i) {
    if (thread + i * gate_threads < weight_words) weights[thread + i * gate_threads] = coming[i];
  }
  for (int half = strands / 2; half > 0; half /= 2) {
    if (half < warpSize) {
      sum = sum + each([=](float value) { return __shfl_down_sync(~0U, value, half); }, sum);
      continue;
    }
    sums[thread] = sum;
    __syncthreads();
    if (strand < half) sum = sum + sums[thread + half];
    __syncthreads();
  }
  const auto pixels = static_cast<float>(step.input.tensor.size.area());
  if (adds && strand == 0) values[0][quad] = each([=](float total) { return total / pixels; }, sum);

  float result = 0;
  for (int i = 0; i < 2 && step.layers[i].taps > 0; ++i) {
    __syncthreads();
    const Weights& layer = step.layers[i];
    if (thread >= layer.pitch()) continue;
    const float* column =
        reinterpret_cast<const float*>(weights) + layer.offset - step.layers[0].offset + thread;
    result = *column;
#pragma unroll 4
    for (int k = 0; k < layer.taps; k += 4) {
      const Quad taps = to_quad(values[i][k / 4]);
#pragma unroll
      for (int tap = 0; tap < 4; ++tap)
        result = mul_add(taps[tap], column[(1 + k + tap) * layer.pitch()], result);
    }
    result = activated(result, layer.activation);
    if (i == 0) reinterpret_cast<float*>(values[1])[thread] = result;
  }
  if (thread < step.result.pitch()) launch.views.arena[step.result.offset + thread] = result;
}

__global__ void write_outputs(const __grid_constant__ StepLaunch<OutputStep> launch) {
  const OutputChannel& output = launch.step.channels[blockIdx.z];
  const int x = blockIdx.x * network_tile_width + threadIdx.x % network_tile_width;
  const int y = blockIdx.y * launch.tile_height + threadIdx.x / network_tile_width;
  if (x >= output.size().width || y >= output.size().height) return;
  const int channel = output.channel_at(x, y);
  const float4* quad =
      quad_in(launch.views.arena, output.tensor, channel / 4, x / output.spread, y / output.spread);
  *reinterpret_cast<float*>(launch.views.planes[0].at(x, output.top + y)) =
      activated(reinterpret_cast<const float*>(quad)[channel % 4], output.activation);
}

template <Reading How>
const void* block_kernel_for(int quads) {
  return reinterpret_cast<const void*>(quads == 4   ? run_block<How, 4>
                                       : quads == 2 ? run_block<How, 2>
                                                    : run_block<How, 1>);
}

}  // namespace

const void* stem_kernel() { return reinterpret_cast<const void*>(run_stem); }

const void* block_kernel(const Operand& input, int quads) {
  if (input.enlarged) return block_kernel_for<Reading::enlarged>(quads);
  return input.is_plain() ? block_kernel_for<Reading::plain>(quads) : block_kernel_for<Reading::mixed>(quads);
}

const void* gate_kernel() { return reinterpret_cast<const void*>(run_gate); }
const void* output_kernel() { return reinterpret_cast<const void*>(write_outputs); }

}  // namespace reelay::cuda

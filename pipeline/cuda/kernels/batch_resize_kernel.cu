#include "pipeline/cuda/kernels/batch_resize_kernel.hpp"

namespace reelay::cuda {
namespace {

__device__ __forceinline__ void add_product(float4& sums, float4 four, float one) {
  sums = {fmaf(four.x, one, sums.x), fmaf(four.y, one, sums.y), fmaf(four.z, one, sums.z),
          fmaf(four.w, one, sums.w)};
}

/// As the low bits of 2^23, which is far cheaper than a conversion.
__device__ __forceinline__ float byte_of(unsigned word, int byte) {
  return __uint_as_float(__byte_perm(word, 0x4B000000, 0x7440 + byte)) - 0x1p23F;
}

/// Down the columns a row is only bytes, whichever components they belong to. Each gives four rows' sums.
template <int Bytes>
__device__ __forceinline__ void resize_down(const BatchResizeLaunch& launch, const std::byte* corner,
                                            int bytes, float4* columns) {
  using Word = std::conditional_t<Bytes == 4, unsigned, unsigned char>;
  const float4* weights = launch.y.weights + blockIdx.y * launch.y.span;
  for (int x = threadIdx.x * Bytes; x < bytes; x += BatchResizeLaunch::threads * Bytes) {
    float4 sums[Bytes]{};
    const std::byte* row = corner + x;
#pragma unroll 8
    for (int tap = 0; tap < launch.y.span; ++tap, row += launch.input_pitch) {
      const unsigned word = __ldg(reinterpret_cast<const Word*>(row));
      const float4 weight = __ldg(weights + tap);
      for (int i = 0; i < Bytes; ++i) add_product(sums[i], weight, byte_of(word, i));
    }
    for (int i = 0; i < Bytes; ++i) columns[x + i] = sums[i];
  }
}

/// `column` is the first that this output's group reads of its component.
__device__ __forceinline__ float4 resize_across(const BatchResizeLaunch& launch, const float4* column,
                                                int x) {
  const float* weights = reinterpret_cast<const float*>(launch.x.weights + x / 4 * launch.x.span) + x % 4;
  float4 sums{};
#pragma unroll 4
  for (int tap = 0; tap < launch.x.span; ++tap)
    add_product(sums, column[tap * launch.interleaved], __ldg(weights + 4 * tap));
  return sums;
}

__global__ void __launch_bounds__(BatchResizeLaunch::threads)
    resize_batch(const __grid_constant__ BatchResizeLaunch launch) {
  extern __shared__ float4 columns[];
  const int picture = blockIdx.z / launch.planes;
  const BatchComponent* components = &launch.components[blockIdx.z % launch.planes];
  const int left = blockIdx.x * launch.tile_groups * 4;
  const int width = min(launch.tile_groups * 4, launch.output_size.width - left);
  const int begin = launch.x.first[left / 4] * launch.interleaved & ~3;
  const int end = (launch.x.first[(left + width - 1) / 4] + launch.x.span) * launch.interleaved;
  const std::byte* corner = components->input + picture * launch.input_stride +
                            std::ptrdiff_t{launch.y.first[blockIdx.y]} * launch.input_pitch + begin;
  if (launch.in_words) {
    resize_down<4>(launch, corner, end - begin, columns);
  } else {
    resize_down<1>(launch, corner, end - begin, columns);
  }
  __syncthreads();

  for (int item = threadIdx.x; item < width * launch.interleaved; item += BatchResizeLaunch::threads) {
    const int x = left + item % width;
    const int c = item / width;
    const float4 sums =
        resize_across(launch, columns + launch.x.first[x / 4] * launch.interleaved + c - begin, x);
    const float values[]{sums.x, sums.y, sums.z, sums.w};
    const BatchComponent& component = components[c];
    std::byte* to = component.output + picture * launch.output_stride +
                    std::ptrdiff_t{x} * component.writing.samples.step;
    component.writing.with_coding([&](auto sample_of) {
      for (int row = 0; row < 4; ++row) {
        const std::ptrdiff_t y = blockIdx.y * 4 + row;
        const int code = __float2int_rd(__fadd_rd(fminf(fmaxf(values[row], 0), 255), 0.5F));
        if (y < launch.output_size.height)
          *reinterpret_cast<decltype(sample_of(0))*>(to + y * launch.output_pitch) = sample_of(code);
      }
    });
  }
}

}  // namespace

const void* batch_resize_kernel() { return reinterpret_cast<const void*>(resize_batch); }

}  // namespace reelay::cuda

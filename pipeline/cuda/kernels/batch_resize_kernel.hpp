#pragma once

#include <cuda_runtime_api.h>

#include <array>

#include "filters/samples/write_samples_routine.hpp"

// What the host tells the kernel of `BatchResize`. Plain data, with every pointer in device memory.
namespace reelay::cuda {

/// As `AxisWeights`, whose groups are of four.
struct BatchAxis {
  const int* first = nullptr;
  const float4* weights = nullptr;
  int span = 0;
};

struct BatchComponent {
  const std::byte* input = nullptr;  ///< Its first sample in the first picture, as is the next.
  std::byte* output = nullptr;
  routines::WriteSamples writing;
};

/// The grid has the tiles of a row across, groups of four rows down, and then each picture's memory planes.
struct BatchResizeLaunch {
  static constexpr int threads = 256;

  BatchAxis x;
  BatchAxis y;
  Size output_size;
  int tile_groups = 0;  ///< Of `x`.
  int interleaved = 1;  ///< Components in a memory plane. They are in the order in which they lie there.
  int planes = 1;
  bool in_words = false;  ///< Every row is whole, aligned words.
  int input_pitch = 0;
  int output_pitch = 0;
  std::ptrdiff_t input_stride = 0;  ///< From picture to picture.
  std::ptrdiff_t output_stride = 0;
  std::array<BatchComponent, 4> components;
};

/// For `cudaLaunchKernel`. It needs a `float4` of shared memory for each byte that a tile reads of a row.
const void* batch_resize_kernel();

}  // namespace reelay::cuda

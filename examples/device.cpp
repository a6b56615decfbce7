// Filters device memory on the caller's CUDA stream, between two copies, with one wait at the end.

#include <cuda_runtime_api.h>

#include <iostream>
#include <opencv2/core.hpp>
#include <reelay/reelay.hpp>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

reelay::DeviceImage allocate(reelay::Shape shape) {
  reelay::DeviceImage image{nullptr, 0, shape};
  check(cudaMallocPitch(&image.data, &image.step, shape.size.width * CV_ELEM_SIZE(shape.type),
                        shape.size.height));
  return image;
}

}  // namespace

int main() try {
  reelay::Filter filter("resize=1280x720,blur=1.5");
  if (!filter.on_gpu()) {
    std::cout << "skipped: no GPU\n";
    return 0;
  }
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));

  const reelay::DeviceImage input = allocate({{1920, 1080}, CV_8UC3});
  const reelay::DeviceImage output = allocate(filter.output_shape(input.shape));
  check(cudaMemsetAsync(input.data, 77, input.step * 1080, stream));
  filter.enqueue(input, output, stream);

  cv::Mat result(output.shape.size, output.shape.type);
  check(cudaMemcpy2DAsync(result.data, result.step, output.data, output.step, result.step, result.rows,
                          cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  std::cout << result.size() << " of " << cv::mean(result) << '\n';

  check(cudaFree(input.data));
  check(cudaFree(output.data));
  check(cudaStreamDestroy(stream));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

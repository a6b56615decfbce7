#include "tests/library/on_processor.hpp"

#if REELAY_HAS_CUDA
#include <cuda_runtime_api.h>

#include <future>
#endif

namespace reelay::test {
namespace {

TEST_P(Library, DeviceImagesAreChecked) {
  Filter filter = make("resize=8x8");
  const cv::Mat memory = noise(CV_8UC1);
  const auto enqueue = [&](std::size_t offset, std::size_t step, Shape shape) {
    return [=, &filter] {
      filter.enqueue({memory.data, 16, {{16, 16}, CV_8UC1}}, {memory.data + offset, step, shape}, nullptr);
    };
  };
  const Shape fitting{{8, 8}, CV_8UC1};
  EXPECT_THAT(enqueue(512, 8, {{8, 9}, CV_8UC1}), is_refused(Fault::usage, "must be 8x8 CV_8UC1"));
  EXPECT_THAT(enqueue(512, 7, fitting), is_refused(Fault::usage, "step of 7"));
  EXPECT_THAT(enqueue(513, 16, {{8, 8}, CV_16UC1}), is_refused(Fault::usage, "even address"));
  EXPECT_THAT(enqueue(255, 8, fitting), is_refused(Fault::usage, "overlap"));
  EXPECT_THAT(enqueue(256, 8, fitting), is_refused(Fault::usage, "GPU"));
}

#if REELAY_HAS_CUDA
class DeviceLibrary : public Library {};

TEST_P(DeviceLibrary, WorkKeepsItsPlaceInTheStreamAndTheHostDoesNotWait) {
  Filter filter = make("resize=100x60,blur=2");
  const cv::Mat input = noise(CV_8UC3, {201, 121});
  const cv::Mat expected = filter.apply(input);
  const std::size_t bytes = input.total() * input.elemSize();
  std::byte* memory = nullptr;
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaMalloc(reinterpret_cast<void**>(&memory), 4 * bytes), cudaSuccess);
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  const DeviceImage from{memory, input.step, {input.size(), input.type()}};
  const DeviceImage to{memory + bytes, expected.step, filter.output_shape(from.shape)};
  std::byte* original = memory + 2 * bytes;
  std::byte* kept = memory + 3 * bytes;
  cudaMemcpy(original, input.data, bytes, cudaMemcpyHostToDevice);
  cudaMemset(from.data, 0, bytes);
  filter.enqueue(from, to, stream);
  cudaMemcpyAsync(kept, to.data, bytes, cudaMemcpyDeviceToDevice, stream);
  ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);

  // The stream stands still until all calls have returned, so one that waited would meet the time limit.
  struct Gate {
    std::promise<void> opened;
    bool timed_out = false;
  } gate;
  const auto stand = [](void* pointer) {
    Gate& own = *static_cast<Gate*>(pointer);
    own.timed_out = own.opened.get_future().wait_for(std::chrono::seconds(20)) == std::future_status::timeout;
  };
  cudaLaunchHostFunc(stream, stand, &gate);
  for (int i = 0; i < 8; ++i) filter.enqueue(from, to, stream);
  cudaMemcpyAsync(from.data, original, bytes, cudaMemcpyDeviceToDevice, stream);
  filter.enqueue(from, to, stream);
  cudaMemcpyAsync(kept, to.data, bytes, cudaMemcpyDeviceToDevice, stream);
  gate.opened.set_value();

  const cv::Mat result(expected.size(), expected.type());
  EXPECT_EQ(cudaMemcpy(result.data, kept, to.step * result.rows, cudaMemcpyDeviceToHost), cudaSuccess);
  EXPECT_FALSE(gate.timed_out);
  EXPECT_EQ(difference(result, expected), 0);
  cudaStreamDestroy(stream);
  cudaFree(memory);
}

TEST_P(DeviceLibrary, HistoryAndOverlaysGiveWhatApplyDoes) {
  Filter filter = make("blur=1,denoise,overlay=demo:size=40x:x=3:opacity=0.5");
  const cv::Mat input = noise(CV_8UC3, {101, 61});
  const std::size_t bytes = input.total() * input.elemSize();
  std::byte* memory = nullptr;
  ASSERT_EQ(cudaMalloc(reinterpret_cast<void**>(&memory), 2 * bytes), cudaSuccess);
  cudaMemcpy(memory, input.data, bytes, cudaMemcpyHostToDevice);
  const Shape shape{input.size(), input.type()};
  for (int i = 0; i < 3; ++i)
    filter.enqueue({memory, input.step, shape}, {memory + bytes, input.step, shape}, nullptr);
  const cv::Mat result(input.size(), input.type());
  EXPECT_EQ(cudaMemcpy(result.data, memory + bytes, bytes, cudaMemcpyDeviceToHost), cudaSuccess);
  EXPECT_EQ(difference(result, filter.apply(input)), 0);
  cudaFree(memory);
}

INSTANTIATE_TEST_SUITE_P(, DeviceLibrary, testing::Values(RunOn::cuda), [](const auto&) { return "cuda"; });
#endif

}  // namespace
}  // namespace reelay::test

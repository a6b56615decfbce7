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

using DeviceBytes = std::unique_ptr<void, decltype(&cudaFree)>;

DeviceBytes on_device(const cv::Mat& bytes) {
  void* memory = nullptr;
  EXPECT_EQ(cudaMalloc(&memory, bytes.total()), cudaSuccess);
  cudaMemcpy(memory, bytes.data, bytes.total(), cudaMemcpyHostToDevice);
  return {memory, cudaFree};
}

cv::Mat on_host(const DeviceBytes& memory, std::size_t bytes) {
  cv::Mat copy(1, static_cast<int>(bytes), CV_8U);
  EXPECT_EQ(cudaMemcpy(copy.data, memory.get(), bytes, cudaMemcpyDeviceToHost), cudaSuccess);
  return copy;
}

/// A batch of noise on the device, and what the CPU makes of it.
struct Batch {
  Batch(const char* chain, ImageOptions options, ImageShape shape, Layout layout) {
    options.run_on = RunOn::cpu;
    ImageFilter filter(chain, options);
    const ImageShape result = filter.output_shape(shape);
    const cv::Mat pictures = noise(CV_8U, {static_cast<int>(shape.bytes()), 1});
    expected.create(1, static_cast<int>(result.bytes()), CV_8U);
    filter.apply(dense_image(pictures.data, shape, layout), dense_image(expected.data, result, Layout::chw));
    from = on_device(pictures);
    to = on_device(cv::Mat::zeros(expected.size(), CV_8U));
    input = dense_image(from.get(), shape, layout, true);
    output = dense_image(to.get(), result, Layout::chw, true);
  }

  double error() const { return difference(on_host(to, expected.total()), expected); }

  cv::Mat expected;
  DeviceBytes from{nullptr, cudaFree};
  DeviceBytes to{nullptr, cudaFree};
  Image input;
  Image output;
};

TEST_P(DeviceLibrary, ABatchHasTheBitsOfTheCpu) {
  for (const char* chain : {"resize=50x30", "crop=3:1:90:50,resize=301x7:lanczos", "resize=50x30,flip", "",
                            "blur=1,denoise,overlay=demo:size=40x"}) {
    for (const Element element : {Element::uint8, Element::float16, Element::float32}) {
      const ImageOptions options{{.run_on = RunOn::cuda}, element};
      ImageFilter filter(chain, options);
      for (const ImageShape shape :
           {ImageShape{19, 61, 700, 3}, {3, 61, 700, 3}, {2, 61, 101, 3}, {2, 60, 96, 1}}) {
        for (const Layout layout : {Layout::hwc, Layout::hwc, Layout::chw}) {
          const Batch batch(chain, options, shape, layout);
          filter.enqueue(batch.input, batch.output, nullptr);
          EXPECT_EQ(batch.error(), 0) << chain << ", " << shape.count << " of " << shape.width;
        }
      }
    }
  }
}

/// The kernels that a capture of `enqueue` holds. They are run once.
std::size_t capture_and_run(
    const std::function<void(cudaStream_t)>& enqueue, const std::function<void()>& meanwhile = [] {}) {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  enqueue(stream);
  cudaGraph_t graph = nullptr;
  EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  meanwhile();
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, stream);
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
  std::size_t nodes = 0;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  return nodes;
}

TEST_P(DeviceLibrary, ACaptureOutlastsOtherShapesAndAResizeIsOneKernel) {
  for (const std::string chain : {"resize=50x30", "resize=50x30,adjust=0.1,blur=2"}) {
    const ImageOptions options{{.run_on = RunOn::cuda}, Element::float32};
    ImageFilter filter(chain, options);
    const Batch first(chain.c_str(), options, {12, 61, 101, 3}, Layout::hwc);
    const Batch second(chain.c_str(), options, {12, 61, 101, 3}, Layout::hwc);
    const Batch other(chain.c_str(), options, {2, 500, 40, 3}, Layout::hwc);
    filter.enqueue(first.input, first.output, nullptr);
    cudaDeviceSynchronize();
    const std::size_t kernels =
        capture_and_run([&](cudaStream_t stream) { filter.enqueue(second.input, second.output, stream); },
                        [&] { filter.enqueue(other.input, other.output, nullptr); });
    EXPECT_EQ(second.error(), 0) << chain;
    EXPECT_EQ(other.error(), 0) << chain;
    EXPECT_EQ(kernels == 1, chain == "resize=50x30") << kernels;
  }
}

TEST_P(DeviceLibrary, ACaptureNeedsAFirstCallAndAChainWithoutTime) {
  const auto expect_refusal = [](const char* chain, bool called_before, const char* cause) {
    ImageFilter filter(chain, {{.run_on = RunOn::cuda}});
    const Batch batch(chain, {}, {1, 48, 64, 3}, Layout::hwc);
    if (called_before) filter.enqueue(batch.input, batch.output, nullptr);
    cudaDeviceSynchronize();
    capture_and_run([&](cudaStream_t stream) {
      EXPECT_THAT([&] { filter.enqueue(batch.input, batch.output, stream); },
                  is_refused(Fault::usage, cause));
    });
  };
  expect_refusal("blur=1", false, "ordinary call");
  for (const char* chain : {"denoise", "fade=in=1", "overlay=demo"})
    expect_refusal(chain, true, "depends on time");
}

INSTANTIATE_TEST_SUITE_P(, DeviceLibrary, testing::Values(RunOn::cuda), [](const auto&) { return "cuda"; });
#endif

}  // namespace
}  // namespace reelay::test

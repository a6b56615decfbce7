// NPP's resize, Gaussian and unsharp mask on 4:2:0 planes that are already on the GPU, and the two bare
// copies of such a frame. It stands alone, so that it can be compiled wherever NPP is:
//
//   nvcc -O2 -std=c++17 npp.cu -o npp -lnppc -lnppif -lnppig
//   npp WIDTH HEIGHT DEPTH OUT_WIDTH OUT_HEIGHT cubic|lanczos BLUR_SIGMA SHARPEN_AMOUNT
//
// It prints microseconds per frame as JSON, for every way of calling NPP that works; the fastest is the
// peer's figure. NPP gets less to do than Reelay: no colour step, no antialiasing, and at most the 15 taps of
// its built-in Gaussian.

#include <cuda_runtime.h>
#include <npp.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int lane_count = 4;
constexpr std::size_t working_set_bytes = std::size_t{128} << 20;

void check(int status, const char* call) {
  if (status != 0) throw std::runtime_error(std::string(call) + " failed with " + std::to_string(status));
}
#define CHECK(call) check(static_cast<int>(call), #call)

using Memory = std::shared_ptr<Npp8u>;

Memory allocate(std::size_t bytes, bool pinned = false) {
  void* memory = nullptr;
  CHECK(pinned ? cudaMallocHost(&memory, bytes) : cudaMalloc(&memory, bytes));
  return {static_cast<Npp8u*>(memory), pinned ? cudaFreeHost : cudaFree};
}

struct Plane {
  Npp8u* data;
  int pitch;
  NppiSize size;
};

struct Layout {
  NppiSize size;
  int sample_bytes;

  std::size_t bytes() const { return std::size_t{3} * size.width * size.height * sample_bytes / 2; }
  Plane plane(const Memory& frame, int index) const {
    const NppiSize part = index == 0 ? size : NppiSize{size.width / 2, size.height / 2};
    return {frame.get() + (index == 0 ? 0 : bytes() * (3 + index) / 6), part.width * sample_bytes, part};
  }
};

struct Work {
  Layout input;
  Layout output;
  NppiInterpolationMode method;
  double sigma;
  float amount;
};

/// One frame in flight.
struct Lane {
  explicit Lane(const Work& work)
      : resized(allocate(work.output.bytes())),
        blurred(allocate(work.output.bytes())),
        sharpened(allocate(work.output.bytes())),
        scratch(allocate(1 << 20)) {
    cudaDeviceProp device{};
    CHECK(cudaGetDeviceProperties(&device, 0));
    CHECK(cudaStreamCreateWithFlags(&context.hStream, cudaStreamNonBlocking));
    stream.reset(context.hStream, cudaStreamDestroy);
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
    context.nStreamFlags = cudaStreamNonBlocking;
  }

  std::shared_ptr<CUstream_st> stream;
  NppStreamContext context{};
  Memory resized, blurred, sharpened, scratch;
};

void resize(const Work& work, Plane from, Plane to, const Lane& lane) {
  const NppiRect source{0, 0, from.size.width, from.size.height};
  const NppiRect target{0, 0, to.size.width, to.size.height};
  if (work.input.sample_bytes == 1) {
    CHECK(nppiResize_8u_C1R_Ctx(from.data, from.pitch, from.size, source, to.data, to.pitch, to.size, target,
                                work.method, lane.context));
  } else {
    CHECK(nppiResize_16u_C1R_Ctx(reinterpret_cast<Npp16u*>(from.data), from.pitch, from.size, source,
                                 reinterpret_cast<Npp16u*>(to.data), to.pitch, to.size, target, work.method,
                                 lane.context));
  }
}

/// With the built-in mask that reaches 3 sigma, or the largest.
void blur(double sigma, Plane from, Plane to, const Lane& lane) {
  const NppiMaskSize masks[] = {NPP_MASK_SIZE_3_X_3,  NPP_MASK_SIZE_5_X_5,   NPP_MASK_SIZE_7_X_7,
                                NPP_MASK_SIZE_9_X_9,  NPP_MASK_SIZE_11_X_11, NPP_MASK_SIZE_13_X_13,
                                NPP_MASK_SIZE_15_X_15};
  const NppiMaskSize mask = masks[std::min(static_cast<int>(std::ceil(3 * sigma)), 7) - 1];
  CHECK(nppiFilterGaussBorder_8u_C1R_Ctx(from.data, from.pitch, from.size, {0, 0}, to.data, to.pitch, to.size,
                                         mask, NPP_BORDER_REPLICATE, lane.context));
}

/// With the separable Gaussian that takes weights.
void blur_separably(const Memory& weights, int taps, Plane from, Plane to, const Lane& lane) {
  CHECK(nppiFilterGaussAdvancedBorder_8u_C1R_Ctx(from.data, from.pitch, from.size, {0, 0}, to.data, to.pitch,
                                                 to.size, taps, reinterpret_cast<Npp32f*>(weights.get()),
                                                 NPP_BORDER_REPLICATE, lane.context));
}

void sharpen(const Work& work, Plane from, Plane to, const Lane& lane) {
  CHECK(nppiFilterUnsharpBorder_8u_C1R_Ctx(from.data, from.pitch, {0, 0}, to.data, to.pitch, to.size, 3, 1,
                                           work.amount, 0, NPP_BORDER_REPLICATE, lane.scratch.get(),
                                           lane.context));
}

int taps_for(double sigma) { return 2 * static_cast<int>(std::ceil(3 * sigma)) + 1; }

Memory gaussian_weights(double sigma) {
  std::vector<float> weights;
  for (int x = -taps_for(sigma) / 2; x <= taps_for(sigma) / 2; ++x)
    weights.push_back(std::exp(-x * x / (2 * sigma * sigma)) / (sigma * std::sqrt(2 * M_PI)));
  Memory memory = allocate(weights.size() * sizeof(float));
  CHECK(cudaMemcpy(memory.get(), weights.data(), weights.size() * sizeof(float), cudaMemcpyHostToDevice));
  return memory;
}

class Peer {
 public:
  explicit Peer(const Work& work)
      : work_(work), weights_{gaussian_weights(work.sigma), gaussian_weights(work.sigma / 2)} {
    for (int i = 0; i < lane_count; ++i) lanes_.emplace_back(work);
    std::vector<Npp8u> noise(work.input.bytes());
    std::generate(noise.begin(), noise.end(), std::minstd_rand());
    while (frames_.size() * noise.size() < working_set_bytes || frames_.size() % lane_count != 0) {
      frames_.push_back(allocate(noise.size()));
      CHECK(cudaMemcpy(frames_.back().get(), noise.data(), noise.size(), cudaMemcpyHostToDevice));
    }
  }

  /// With `graphs`, all but the unsharp mask, which cannot be captured, is replayed from a graph for each
  /// input.
  double filters_us(bool separable, bool graphs) {
    std::vector<std::shared_ptr<CUgraphExec_st>> recorded;
    for (std::size_t i = 0; graphs && i < frames_.size(); ++i) recorded.push_back(record(i, separable));
    return median_us([&](std::size_t i, const Lane& lane) {
      if (graphs) {
        CHECK(cudaGraphLaunch(recorded[i].get(), lane.stream.get()));
      } else {
        resize_and_blur(frames_[i], lane, separable);
      }
      if (work_.amount > 0)
        sharpen(work_, work_.output.plane(lane.blurred, 0), work_.output.plane(lane.sharpened, 0), lane);
    });
  }

  double copies_us() {
    std::vector<Memory> inputs, outputs;
    for (std::size_t i = 0; i < frames_.size(); ++i) inputs.push_back(allocate(work_.input.bytes(), true));
    for (int i = 0; i < lane_count; ++i) outputs.push_back(allocate(work_.output.bytes(), true));
    return median_us([&](std::size_t i, const Lane& lane) {
      CHECK(cudaMemcpyAsync(frames_[i % lane_count].get(), inputs[i].get(), work_.input.bytes(),
                            cudaMemcpyDefault, lane.stream.get()));
      CHECK(cudaMemcpyAsync(outputs[i % lane_count].get(), lane.resized.get(), work_.output.bytes(),
                            cudaMemcpyDefault, lane.stream.get()));
    });
  }

 private:
  void resize_and_blur(const Memory& frame, const Lane& lane, bool separable) const {
    for (int index = 0; index < 3; ++index) {
      Plane plane = work_.input.plane(frame, index);
      if (work_.input.bytes() != work_.output.bytes()) {
        resize(work_, plane, work_.output.plane(lane.resized, index), lane);
        plane = work_.output.plane(lane.resized, index);
      }
      const double sigma = index == 0 ? work_.sigma : work_.sigma / 2;
      const Plane result = work_.output.plane(lane.blurred, index);
      if (sigma > 0 && separable)
        blur_separably(weights_[index == 0 ? 0 : 1], taps_for(sigma), plane, result, lane);
      if (sigma > 0 && !separable) blur(sigma, plane, result, lane);
    }
  }

  std::shared_ptr<CUgraphExec_st> record(std::size_t index, bool separable) const {
    const Lane& lane = lanes_[index % lane_count];
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    CHECK(cudaStreamBeginCapture(lane.stream.get(), cudaStreamCaptureModeRelaxed));
    resize_and_blur(frames_[index], lane, separable);
    CHECK(cudaStreamEndCapture(lane.stream.get(), &graph));
    const std::shared_ptr<CUgraph_st> owner(graph, cudaGraphDestroy);
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    return {executable, cudaGraphExecDestroy};
  }

  /// Nothing waits for a single frame, which favours the peer.
  double median_us(const std::function<void(std::size_t, const Lane&)>& submit) const {
    constexpr int frames = 400;
    std::vector<double> times;
    for (int block = 0; block < 10; ++block) {
      const auto start = std::chrono::steady_clock::now();
      for (int i = 0; i < frames; ++i) submit(i % frames_.size(), lanes_[i % lane_count]);
      CHECK(cudaDeviceSynchronize());
      if (block > 0)
        times.push_back(
            std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() /
            frames);
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
  }

  Work work_;
  Memory weights_[2];
  std::vector<Lane> lanes_;
  std::vector<Memory> frames_;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 9)
    throw std::runtime_error("usage: npp WIDTH HEIGHT DEPTH OUT_WIDTH OUT_HEIGHT cubic|lanczos SIGMA AMOUNT");
  const int sample_bytes = std::stoi(argv[3]) > 8 ? 2 : 1;
  const Work work{{{std::stoi(argv[1]), std::stoi(argv[2])}, sample_bytes},
                  {{std::stoi(argv[4]), std::stoi(argv[5])}, sample_bytes},
                  std::string(argv[6]) == "lanczos" ? NPPI_INTER_LANCZOS : NPPI_INTER_CUBIC,
                  std::stod(argv[7]),
                  std::stof(argv[8])};
  std::printf("{\"copies\": %.2f, \"npp\": {", Peer(work).copies_us());
  const char* separator = "";
  for (const bool graphs : {false, true}) {
    for (const bool separable : {false, true}) {
      if (separable && work.sigma == 0) continue;
      const std::string way =
          std::string(graphs ? "graph" : "stream") + (separable ? ", separable Gaussian" : "");
      try {
        std::printf("%s\"%s\": %.2f", separator, way.c_str(), Peer(work).filters_us(separable, graphs));
        separator = ", ";
      } catch (const std::runtime_error& error) {
        std::fprintf(stderr, "%s: %s\n", way.c_str(), error.what());
      }
    }
  }
  std::puts("}}");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

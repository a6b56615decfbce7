// Fails each CUDA call of a run in turn. The linker sends the calls to the wrappers below; CMake reads their
// names here.

#include <cuda_runtime_api.h>
#include <gmock/gmock.h>

#include <atomic>

#include "pipeline/pipeline.hpp"
#include "tests/support/endpoints.hpp"
#include "tests/support/processors.hpp"

namespace {

struct Faults {
  std::atomic<int> calls = 0;
  std::atomic<int> failing_call = -1;
  std::atomic<bool> sticky = false;  ///< All later calls fail too, as on a lost GPU.
  std::atomic<bool> happened = false;
  std::atomic<int> live_handles = 0;

  cudaError_t next() {
    if (calls++ != failing_call && !(sticky && happened)) return cudaSuccess;
    happened = true;
    return sticky ? cudaErrorLaunchFailure : cudaErrorMemoryAllocation;
  }
} faults;

/// On x86-64 and AArch64, a call with up to eight integer or pointer arguments can be passed on without
/// knowing them.
using Word = std::uintptr_t;
using AnyCall = cudaError_t(Word, Word, Word, Word, Word, Word, Word, Word);

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WRAP(name, ...)                                                                                  \
  extern "C" AnyCall __real_##name;                                                                      \
  extern "C" cudaError_t __wrap_##name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h) { \
    const auto call = [&] { return __real_##name(a, b, c, d, e, f, g, h); };                             \
    __VA_ARGS__                                                                                          \
  }
#define FAILS(name) \
  WRAP(name, const cudaError_t fault = faults.next(); return fault != cudaSuccess ? fault : call();)
// For a poll, and for a call that does its work even when it fails.
#define FAILS_WHEN_DONE(name) \
  WRAP(name, const cudaError_t status = call(); return status == cudaSuccess ? faults.next() : status;)
#define CREATES(name)                                                                         \
  WRAP(name, const cudaError_t fault = faults.next(); if (fault != cudaSuccess) return fault; \
       ++faults.live_handles; return call();)
#define DESTROYS(name) WRAP(name, --faults.live_handles; return call();)
// NOLINTEND(bugprone-macro-parentheses)

FAILS(cudaSetDevice)
FAILS(cudaSetDeviceFlags)
FAILS(cudaFuncSetAttribute)
FAILS(cudaMemsetAsync)
FAILS(cudaMemcpyAsync)
FAILS(cudaMemcpy2DAsync)
FAILS(cudaLaunchKernel)
FAILS(cudaEventRecord)
FAILS(cudaEventRecordWithFlags)
FAILS(cudaGraphNodeSetEnabled)
FAILS(cudaStreamWaitEvent)
FAILS_WHEN_DONE(cudaStreamQuery)
FAILS(cudaStreamBeginCapture)
FAILS(cudaGraphUpload)
FAILS(cudaGraphLaunch)
FAILS(cudaGraphExecUpdate)
FAILS(cudaGraphExecMemcpyNodeSetParams1D)
FAILS(cudaGraphExecKernelNodeSetParams)
FAILS_WHEN_DONE(cudaStreamEndCapture)
CREATES(cudaMalloc)
DESTROYS(cudaFree)
CREATES(cudaHostAlloc)
DESTROYS(cudaFreeHost)
CREATES(cudaStreamCreateWithFlags)
DESTROYS(cudaStreamDestroy)
CREATES(cudaEventCreateWithFlags)
DESTROYS(cudaEventDestroy)
CREATES(cudaGraphInstantiate)
DESTROYS(cudaGraphExecDestroy)

namespace reelay::test {
namespace {

/// Frames from the host and the device to two sinks, in both modes and through edits, with and without
/// history.
void run_with_faults(const std::shared_ptr<RecordingSink>& sink) {
  const std::shared_ptr<Backend> backend = open_backend({BackendChoice::cuda}, {});
  std::optional<Pipeline> pipeline;
  const auto next_frame = [&](int number) {
    if (number % 6 == 5)
      pipeline->apply({parse_chain("blur=" + std::to_string(number / 5)),
                       number < 12 ? Mode::graph : Mode::stream, true, 1});
    if (number == 2) pipeline->apply({parse_chain("deinterlace=order=tff"), Mode::graph, true, 2});
    if (number == 18) pipeline->apply({parse_chain("denoise"), Mode::stream, true, 2});
    const Frame frame = to_frame(scene(format_of({64, 48}), number + 1));
    return number / 3 == 2 ? backend->copy(frame, backend->device_pool()) : frame;
  };
  pipeline.emplace(backend, std::make_shared<FunctionSource>(20, next_frame),
                   Settings{.chain = parse_chain("blur=3"), .lanes = 1}, Notify{});
  const auto screen = std::make_shared<RecordingSink>();
  screen->wishes = {.filtered = false, .on_device = true};
  pipeline->attach(sink);
  pipeline->attach(screen);
  pipeline->start();
  pipeline->wait();
}

class CudaFaults : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (!gpu()) GTEST_SKIP() << survey_gpus().why_none;
  }
  void TearDown() override { arm(-1); }

  static void arm(int call) {
    faults.calls = 0;
    faults.failing_call = call;
    faults.sticky = GetParam();
    faults.happened = false;
  }
};

TEST_P(CudaFaults, EachEndsInAClearErrorWithoutALeak) {
  const int handles = faults.live_handles;
  int call = 0;
  for (bool failed = true; failed; ++call) {
    arm(call);
    const auto sink = std::make_shared<RecordingSink>();
    failed = false;
    try {
      run_with_faults(sink);
    } catch (const Error& error) {
      failed = true;
      EXPECT_EQ(error.fault(), Fault::runtime);
      EXPECT_THAT(error.what(), testing::HasSubstr(GetParam() ? "the GPU is lost" : "memory is full"));
    }
    ASSERT_EQ(failed, faults.happened) << "call " << call;
    ASSERT_EQ(sink->finished, !failed) << "call " << call;
    ASSERT_EQ(faults.live_handles, handles) << "call " << call;
  }
  EXPECT_GT(call, 150);
}

TEST_P(CudaFaults, AutoFallsBackToTheCpuAndSaysWhy) {
  arm(0);
  std::string said;
  EXPECT_EQ(open_backend({}, [&](const std::string& line) { said = line; })->name(), "cpu");
  EXPECT_THAT(said, testing::HasSubstr("cudaSetDevice"));
}

INSTANTIATE_TEST_SUITE_P(, CudaFaults, testing::Bool(),
                         [](const auto& sticky) { return sticky.param ? "LostGpu" : "OutOfMemory"; });

}  // namespace
}  // namespace reelay::test

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "pipeline/frame_pool.hpp"

namespace reelay {

class Lane;
class StreamLane;

/// A CUDA stream in which somebody else fills frames, such as a decoder.
class FillStream {
 public:
  virtual ~FillStream() = default;

  virtual void* handle() const = 0;
  /// After all that is in it by now.
  virtual std::shared_ptr<const Fence> fence() const = 0;
};

/// A processor that runs plans. Thread-safe; any number of pipelines may share one.
class Backend {
 public:
  virtual ~Backend() = default;

  /// "cuda" or "cpu".
  virtual std::string_view name() const = 0;
  /// For people: "NVIDIA H100 80GB HBM3", "AVX2, 8 threads".
  virtual std::string description() const = 0;
  /// Set for a GPU. Without one there are no graphs, no device memory and no use for a second lane.
  virtual std::optional<int> cuda_device() const = 0;

  /// How many frames a file should be read ahead of the filters.
  virtual int frames_ahead() const { return 4; }
  /// How many cores beside the engine's may work for it on the host.
  virtual int spare_cores() const;

  /// Pinned memory on a GPU. A source that fills these buffers itself spares a copy.
  virtual FramePool& host_pool() = 0;
  /// The same as `host_pool` without a GPU.
  virtual FramePool& device_pool() = 0;
  /// A copy of the frame in one of the two pools, complete on return.
  virtual Frame copy(const Frame& frame, FramePool& pool) = 0;

  /// Between any two kinds of memory, complete on return. Only a GPU has it.
  virtual void copy_bytes(void* to, const void* from, std::size_t bytes);
  /// Until the GPU has done all that anybody in this process has given it so far.
  virtual void wait_until_idle() {}

  /// Null without a GPU.
  virtual std::unique_ptr<FillStream> make_fill_stream() { return nullptr; }

  /// The lane must not outlive the back end. A timed lane reports its time on the device, at a small cost.
  virtual std::unique_ptr<Lane> make_lane(bool timed) = 0;
  /// Nor must this one. Only a GPU has it.
  virtual std::unique_ptr<StreamLane> make_stream_lane();
};

enum class BackendChoice : std::uint8_t { automatic, cuda, cpu };

struct BackendOptions {
  BackendChoice choice = BackendChoice::automatic;
  int device = 0;
  int threads = 0;  ///< For the CPU's filters; 0 is one per core.
  /// In bytes for each multiprocessor, and at least 64 KB. It makes a GPU cut its tiles as a smaller one
  /// does.
  std::size_t most_shared_memory = SIZE_MAX;
};

/// `threads` of 0 is one per core.
std::shared_ptr<Backend> make_cpu_backend(int threads);

/// Proves that the GPU can run Reelay's kernels, or throws a runtime error that says why it cannot.
/// A `device` beyond those that exist is a usage error.
std::shared_ptr<Backend> make_cuda_backend(int device, std::size_t most_shared_memory = SIZE_MAX);

/// `automatic` takes the GPU where one works and tells `notify` what it took and why.
/// `cuda` never falls back: it throws.
std::shared_ptr<Backend> open_backend(const BackendOptions& options, const Notify& notify);

struct GpuInfo {
  int index = 0;
  std::string name;
  int compute_major = 0;
  int compute_minor = 0;
  std::size_t memory_bytes = 0;
};

struct GpuSurvey {
  std::vector<GpuInfo> gpus;
  std::string why_none;  ///< Set when `gpus` is empty: no CUDA in this build, no driver, too old a driver...
};

GpuSurvey survey_gpus();
/// "13.0", or nothing in a CPU-only build.
std::optional<std::string> cuda_runtime_version();

}  // namespace reelay

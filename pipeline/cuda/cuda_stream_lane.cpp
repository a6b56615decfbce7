#include "pipeline/cuda/cuda_stream_lane.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "pipeline/cuda/batch_resize.hpp"
#include "pipeline/cuda/captured_graph.hpp"
#include "pipeline/cuda/frame_program.hpp"

namespace reelay::cuda {
namespace {

/// Pictures of a batch that are worked on at once, each with scratch memory of its own.
constexpr std::size_t most_branches = 8;

/// A kernel that met ordinary host memory would end the CUDA context of the whole process.
void require_reachable(const Frame& frame) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, frame.view.data[0]), "cudaPointerGetAttributes");
  if (attributes.devicePointer == nullptr)
    throw Error(Fault::usage, "the picture is not in memory that this GPU can reach");
}

void require_reachable(const Work& work) {
  for (const Frame& port : work.ports) {
    // The caller's pictures are those that nobody owns.
    if (port.view.data[0] != nullptr && !port.owner) require_reachable(port);
  }
  for (const Frame& output : work.outputs) require_reachable(output);
}

bool prepares_a_picture(const Work& work) {
  for (std::size_t i = 0; i < work.segments.size(); ++i) {
    if (work.segments[i].runs && work.plan->segments[i].picture) return true;
  }
  return false;
}

class CudaStreamLane : public StreamLane {
 public:
  CudaStreamLane(int device, std::size_t shared_memory) : device_(device), shared_memory_(shared_memory) {}
  CudaStreamLane(const CudaStreamLane&) = delete;
  CudaStreamLane& operator=(const CudaStreamLane&) = delete;

  ~CudaStreamLane() override {
    cudaEventSynchronize(done_.get());
    queue_.drain();
  }

  bool is_being_captured(cudaStream_t stream) const override {
    check(cudaSetDevice(device_), "cudaSetDevice");
    cudaStreamCaptureStatus status{};
    check(cudaStreamIsCapturing(stream, &status), "cudaStreamIsCapturing");
    return status != cudaStreamCaptureStatusNone;
  }

  void run(std::span<const Work> runs, cudaStream_t stream) override {
    const bool captured = is_being_captured(stream);
    require_reachable(runs.front());
    if (!captured) {
      load(runs);
      // The last call may have had another stream, and shares the scratch memory.
      check(cudaStreamWaitEvent(stream, done_.get(), 0), "cudaStreamWaitEvent");
    }
    if (std::ranges::any_of(runs, prepares_a_picture)) return run_and_wait(runs, stream);
    if (resize_ && runs.size() > 1) {
      resize_->launch(runs, stream);
    } else if (captured) {
      order(stream, handover_, queue_.stream());
      queue_.enqueue(commands_for(runs));
      order(queue_.stream(), handover_, stream);
    } else {
      replay(commands_for(runs), stream);
    }
    if (!captured) check(cudaEventRecord(done_.get(), stream), "cudaEventRecord");
  }

 private:
  /// Allocates all that these runs need, and that a capture therefore will.
  void load(std::span<const Work> runs) {
    const std::shared_ptr<const Plan>& plan = runs.front().plan;
    if (plan != plan_) {
      check(cudaEventSynchronize(done_.get()), "cudaEventSynchronize");
      resize_ = BatchResize::of(*plan, queue_.stream());
      executable_.reset();
      loaded_ = 0;
      plan_ = plan;
    }
    const std::size_t wanted = resize_ ? 1 : std::min(runs.size(), most_branches);
    if (loaded_ >= wanted) return;
    Work later = runs.front();
    for (SegmentWork& segment : later.segments) segment.upload.reset();
    for (; loaded_ < wanted; ++loaded_) {
      if (loaded_ == programs_.size()) programs_.emplace_back(queue_.stream(), shared_memory_);
      programs_[loaded_].load(plan);
      programs_[loaded_].bind(later);
    }
    check(cudaStreamSynchronize(queue_.stream()), "cudaStreamSynchronize");
  }

  /// Waits, since what is uploaded has to outlive that.
  void run_and_wait(std::span<const Work> runs, cudaStream_t stream) {
    order(stream, handover_, queue_.stream());
    for (const Work& work : runs) {
      const auto [for_stills, for_each_run] = programs_[0].bind(work);
      queue_.enqueue(for_stills);
      queue_.enqueue(for_each_run);
    }
    check(cudaStreamSynchronize(queue_.stream()), "cudaStreamSynchronize");
  }

  /// One picture keeps its own branches. Of several, each is a stretch of one branch.
  std::vector<Command> commands_for(std::span<const Work> runs) {
    std::vector<std::vector<Command>> branches(loaded_);
    std::size_t picture = 0;
    for (const Work& work : runs) {
      std::vector<Command>& branch = branches[picture % loaded_];
      for (Command command : programs_[picture % loaded_].bind(work).for_each_run) {
        if (command.rests) continue;
        if (runs.size() > 1) {
          command.level = 0;
          std::get<Launch>(command.action).continues = !branch.empty();
        }
        branch.push_back(std::move(command));
      }
      picture += work.delivers ? 1 : 0;
    }
    for (std::size_t i = 1; i < branches.size(); ++i)
      std::ranges::move(branches[i], std::back_inserter(branches[0]));
    return std::move(branches[0]);
  }

  void replay(std::span<const Command> commands, cudaStream_t stream) {
    if (executable_ && commands.size() == graph_.nodes.size()) {
      for (std::size_t i = 0; i < commands.size(); ++i)
        retarget(executable_.get(), graph_.nodes[i], commands[i]);
    } else {
      executable_.reset();
      graph_ = capture_graph(queue_, commands);
      executable_ = instantiate_graph(graph_, stream);
    }
    check(cudaGraphLaunch(executable_.get(), stream), "cudaGraphLaunch");
  }

  int device_;
  std::size_t shared_memory_;
  Queue queue_;
  Event handover_ = make_event(false);
  Event done_ = make_event(false);  ///< After the last call's work, unless that was captured.
  std::shared_ptr<const Plan> plan_;
  std::deque<FrameProgram> programs_;  ///< One for each branch.
  std::size_t loaded_ = 0;             ///< How many of them have the plan.
  std::optional<BatchResize> resize_;
  CapturedGraph graph_;
  GraphExec executable_;
};

}  // namespace

std::unique_ptr<StreamLane> make_cuda_stream_lane(int device, std::size_t shared_memory) {
  check(cudaSetDevice(device), "cudaSetDevice");
  return std::make_unique<CudaStreamLane>(device, shared_memory);
}

}  // namespace reelay::cuda

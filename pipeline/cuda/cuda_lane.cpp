#include "pipeline/cuda/cuda_lane.hpp"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "pipeline/cuda/captured_graph.hpp"
#include "pipeline/cuda/fill_stream.hpp"
#include "pipeline/cuda/frame_program.hpp"
#include "pipeline/cuda/profiler_range.hpp"

namespace reelay::cuda {
namespace {

/// Whether one graph can serve both lists of commands.
bool have_one_shape(std::span<const Command> one, std::span<const Command> other) {
  const auto shape = [](const Command& command) {
    return std::tuple(command.level, command.action.index(), command.continues());
  };
  return std::ranges::equal(one, other, {}, shape, shape);
}

class CudaLane : public Lane, private LaneGraph {
 public:
  CudaLane(int device, std::size_t shared_memory, bool timed)
      : device_(device),
        program_(queue_.stream(), shared_memory),
        start_(timed ? make_event(true) : nullptr),
        end_(timed ? make_event(true) : nullptr) {}
  ~CudaLane() override { queue_.drain(); }
  CudaLane(const CudaLane&) = delete;
  CudaLane& operator=(const CudaLane&) = delete;

  void load(std::shared_ptr<const Plan> plan) override {
    select_device();
    program_.load(std::move(plan));
  }

  std::shared_ptr<Handovers> handovers() override { return program_.handovers(); }

  void follow(const std::shared_ptr<Handovers>& previous) override {
    program_.follow(std::static_pointer_cast<HandoverEvents>(previous));
  }

  void run(const Work& work) override {
    const ProfilerRange range("stream submit");
    awaited_ = nullptr;
    select_device();
    const auto [for_stills, commands] = program_.bind(work);
    prepare(work, for_stills);
    record(start_);
    queue_.enqueue(commands);
    record(end_);
  }

  LaneGraph* graph() override { return this; }

  bool done() override {
    if (awaited_ != nullptr && awaited_->is_raised()) return true;
    const cudaError_t status = cudaStreamQuery(queue_.stream());
    if (status != cudaErrorNotReady) check(status, "cudaStreamQuery");
    return status == cudaSuccess;
  }

  void wait() override {
    const ProfilerRange range("wait");
    // Falling asleep and being woken takes longer than most frames do.
    const Clock::time_point patience = Clock::now() + std::chrono::microseconds(300);
    do {  // NOLINT(*-avoid-do-while)
      if (awaited_ != nullptr ? awaited_->is_raised() : done()) return;
    } while (Clock::now() < patience);
    check(cudaStreamSynchronize(queue_.stream()), "cudaStreamSynchronize");
  }

  Clock::duration device_time() override {
    float milliseconds = 0;
    if (start_) check(cudaEventElapsedTime(&milliseconds, start_.get(), end_.get()), "cudaEventElapsedTime");
    return std::chrono::duration_cast<Clock::duration>(
        std::chrono::duration<float, std::milli>(milliseconds));
  }

 private:
  bool adopt(const Work& work) override {
    const ProfilerRange range("graph update");
    select_device();
    const std::span<Command> commands = program_.bind(work).for_each_run;
    if (!executable_ || !have_one_shape(commands, held_) ||
        !std::ranges::equal(commands, held_, can_retarget))
      return false;
    for (std::size_t i = 0; i < commands.size(); ++i) {
      if (is_known_to_equal(commands[i], held_[i])) {
        commands[i].changed = false;
      } else {
        retarget_node(i, commands[i]);
      }
    }
    return true;
  }

  void capture(const Work& work) override {
    const ProfilerRange range("graph capture");
    select_device();
    const std::span<Command> commands = program_.bind(work).for_each_run;
    fresh_ = capture_graph(queue_, commands, flag_for(commands));
    if (!have_one_shape(commands, held_)) executable_.reset();
    held_.assign(commands.begin(), commands.end());
    for (Command& command : commands) command.changed = false;
  }

  bool update() override {
    if (!executable_) return false;
    const ProfilerRange range("graph update");
    cudaGraphExecUpdateResultInfo result{};
    const cudaError_t status = cudaGraphExecUpdate(executable_.get(), fresh_.graph.get(), &result);
    if (status == cudaErrorGraphExecUpdateFailure) {
      cudaGetLastError();
      return false;
    }
    check(status, "cudaGraphExecUpdate");
    fresh_ = {};
    return true;
  }

  void instantiate() override {
    const ProfilerRange range("graph instantiate");
    executable_.reset();
    original_ = std::exchange(fresh_, {});
    executable_ = instantiate_graph(original_, queue_.stream());
    turned_off_.assign(original_.nodes.size(), false);
  }

  void replay(const Work& work) override {
    const ProfilerRange range("graph replay");
    awaited_ = nullptr;
    select_device();
    const auto [for_stills, commands] = program_.bind(work);
    prepare(work, for_stills);
    if (const std::uint64_t frees = count_of_frees(); std::exchange(frees_seen_, frees) != frees)
      rebind_copies(commands);
    for (std::size_t i = 0; i < commands.size(); ++i) {
      if (commands[i].changed) retarget_node(i, commands[i]);
      if (turned_off_[i] != commands[i].rests) {
        check(cudaGraphNodeSetEnabled(executable_.get(), original_.nodes[i], commands[i].rests ? 0 : 1),
              "cudaGraphNodeSetEnabled");
        turned_off_[i] = commands[i].rests;
      }
    }
    if (original_.flag != nullptr) original_.flag->lower();
    record(start_);
    check(cudaGraphLaunch(executable_.get(), queue_.stream()), "cudaGraphLaunch");
    awaited_ = original_.flag;
    record(end_);
  }

  GraphOutline outline() const override {
    const std::span<const Command> commands = program_.commands();
    if (!executable_ || !have_one_shape(commands, held_)) return {};
    return outline_graph(original_, commands);
  }

  std::size_t measure_bytes() override {
    select_device();
    // The first capture's copies may name buffers that have been freed since.
    if (!executable_) return 0;
    return measure_graph_bytes(capture_graph(queue_, program_.commands(), original_.flag), queue_.stream());
  }

  /// None where a run ends with a timer's event, or with a download, beside which the driver's cost is small.
  const DoneFlag* flag_for(std::span<const Command> commands) {
    if (end_ || commands.empty() || std::holds_alternative<Transfer>(commands.back().action)) return nullptr;
    if (!flag_) flag_.emplace();
    return &*flag_;
  }

  void retarget_node(std::size_t index, Command& command) {
    retarget(executable_.get(), original_.nodes[index], command);
    command.changed = false;
    held_[index].action = command.action;
  }

  /// A memcpy node holds on to the allocations behind its addresses. If one has been freed, and a pool has
  /// got the same address again, the launch fails or crashes. Only another size makes sure that the driver
  /// looks again.
  void rebind_copies(std::span<Command> commands) {
    for (std::size_t i = 0; i < commands.size(); ++i) {
      const auto* copy = std::get_if<Transfer>(&commands[i].action);
      if (copy == nullptr) continue;
      retarget(executable_.get(), original_.nodes[i],
               {.action = Transfer{copy->to, copy->from, 1, copy->kind}});
      commands[i].changed = true;
    }
  }

  /// What comes before a run, and is no part of its graph.
  void prepare(const Work& work, std::span<const Command> for_stills) {
    for (const Frame& port : work.ports) await_pixels(queue_.stream(), port);
    queue_.enqueue(for_stills);
  }

  void select_device() const { check(cudaSetDevice(device_), "cudaSetDevice"); }
  void record(const Event& event) const {
    if (event) check(cudaEventRecord(event.get(), queue_.stream()), "cudaEventRecord");
  }

  int device_;
  Queue queue_;
  FrameProgram program_;
  Event start_;
  Event end_;
  std::optional<DoneFlag> flag_;
  const DoneFlag* awaited_ = nullptr;  ///< If the last run raises it. Only the driver tells of a failure.

  CapturedGraph fresh_;     ///< Between `capture` and `update` or `instantiate`.
  CapturedGraph original_;  ///< An executable graph's nodes go by their names in the graph it was made from.
  GraphExec executable_;
  std::vector<bool> turned_off_;  ///< For each of its nodes. An update leaves that alone.
  std::vector<Command> held_;     ///< What its nodes do.
  std::uint64_t frees_seen_ = 0;
};

}  // namespace

std::unique_ptr<Lane> make_cuda_lane(int device, std::size_t shared_memory, bool timed) {
  check(cudaSetDevice(device), "cudaSetDevice");
  return std::make_unique<CudaLane>(device, shared_memory, timed);
}

}  // namespace reelay::cuda

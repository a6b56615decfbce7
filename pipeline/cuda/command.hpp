#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "pipeline/cuda/kernels/bodies.hpp"
#include "pipeline/cuda/kernels/kernel.hpp"
#include "pipeline/cuda/kernels/network.hpp"
#include "pipeline/cuda/kernels/recolor.hpp"
#include "pipeline/cuda/kernels/routines.hpp"
#include "pipeline/cuda/runtime.hpp"

namespace reelay::cuda {

/// One flat copy, as only those can be retargeted in a graph.
struct Transfer {
  void* to = nullptr;
  const void* from = nullptr;
  std::size_t bytes = 0;
  cudaMemcpyKind kind = cudaMemcpyHostToDevice;
  bool operator==(const Transfer&) const = default;
};

struct Launch {
  std::string label;
  const void* kernel = nullptr;
  dim3 blocks;
  int threads = block_threads;
  std::size_t shared_bytes = 0;
  std::variant<TileLaunch, BodyLaunch, RecolorLaunch, RoutineLaunch, StepLaunch<StemStep>,
               StepLaunch<BlockStep>, StepLaunch<GateStep>, StepLaunch<OutputStep>>
      argument;
  /// It is a later step of a network, and runs after the launch before it, on the same branch.
  bool continues = false;
};

/// Waits for another lane's event, or records this lane's.
struct Signal {
  cudaEvent_t event = nullptr;
  bool waits = false;
  bool is_break = false;  ///< Nobody waits for it, and only a graph has it. See `FrameProgram::needs_breaks`.
  bool operator==(const Signal&) const = default;
};

/// One call that a frame needs. Commands of one level run side by side, unless one `continues` another.
struct Command {
  int level = 0;
  std::variant<Transfer, Launch, Signal> action;
  bool rests = false;    ///< In this run. A graph keeps its node, turned off.
  bool changed = false;  ///< Since the graph last saw it.

  bool continues() const {
    const auto* launch = std::get_if<Launch>(&action);
    return launch != nullptr && launch->continues;
  }
};

/// A lane's stream, and the side streams on which the commands of one level branch out.
class Queue {
 public:
  Queue() : main_(make_stream()) {}

  cudaStream_t stream() const { return main_.get(); }
  /// The one routine behind both modes: stream mode calls it, and graph mode captures it.
  /// A capture gives `captured`, which hears on which stream each command went, and takes those that rest
  /// too.
  void enqueue(std::span<const Command> commands, const std::function<void(cudaStream_t)>& captured = {});
  /// Waits for all work in flight, even after a failure.
  void drain() noexcept;

 private:
  struct Branch {
    Stream stream = make_stream();
    Event done = make_event(false);
  };

  Stream main_;
  Event fork_;
  std::vector<Branch> branches_;
};

/// Whether the node of one command can be given the other, where both are of one kind.
bool can_retarget(const Command& one, const Command& other);
/// For such commands. Arguments are compared by their bytes, so padding may hide that two are equal.
bool is_known_to_equal(const Command& one, const Command& other);

/// Points a node of an instantiated graph at what the command now says.
void retarget(cudaGraphExec_t graph, cudaGraphNode_t node, const Command& command);

}  // namespace reelay::cuda

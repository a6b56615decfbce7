#include "pipeline/cuda/command.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>

namespace reelay::cuda {
namespace {

/// `arguments` is the one-element array that the result points to.
cudaKernelNodeParams kernel_parameters(const Launch& launch, void*& arguments) {
  // The runtime only reads through these pointers. NOLINTBEGIN(*-const-cast)
  arguments =
      const_cast<void*>(std::visit([](const auto& held) -> const void* { return &held; }, launch.argument));
  return {.func = const_cast<void*>(launch.kernel),
          .gridDim = launch.blocks,
          .blockDim = dim3(launch.threads),
          .sharedMemBytes = static_cast<unsigned>(launch.shared_bytes),
          .kernelParams = &arguments};
  // NOLINTEND(*-const-cast)
}

void issue(const Command& command, cudaStream_t stream, bool capturing) {
  if (const auto* signal = std::get_if<Signal>(&command.action)) {
    if (signal->is_break && !capturing) return;
    // In a capture, an ordinary event would only order the graph's own nodes.
    if (signal->waits) {
      check(cudaStreamWaitEvent(stream, signal->event, capturing ? cudaEventWaitExternal : 0),
            "cudaStreamWaitEvent");
    } else {
      check(cudaEventRecordWithFlags(signal->event, stream, capturing ? cudaEventRecordExternal : 0),
            "cudaEventRecordWithFlags");
    }
    return;
  }
  if (const auto* copy = std::get_if<Transfer>(&command.action)) {
    check(cudaMemcpyAsync(copy->to, copy->from, copy->bytes, copy->kind, stream), "cudaMemcpyAsync");
    return;
  }
  void* arguments = nullptr;
  const cudaKernelNodeParams kernel = kernel_parameters(std::get<Launch>(command.action), arguments);
  check(cudaLaunchKernel(kernel.func, kernel.gridDim, kernel.blockDim, kernel.kernelParams,
                         kernel.sharedMemBytes, stream),
        "cudaLaunchKernel");
}

}  // namespace

void Queue::drain() noexcept {
  for (const Branch& branch : branches_) cudaStreamSynchronize(branch.stream.get());
  cudaStreamSynchronize(stream());
}

void Queue::enqueue(std::span<const Command> commands, const std::function<void(cudaStream_t)>& captured) {
  while (!commands.empty()) {
    const auto end = std::ranges::upper_bound(commands, commands[0].level, {}, &Command::level);
    const std::span<const Command> level(commands.begin(), end);
    const std::size_t sides = level.size() - std::ranges::count_if(level, &Command::continues) - 1;
    if (sides > branches_.size()) branches_.resize(sides);
    if (sides > 0 && !fork_) fork_ = make_event(false);

    for (std::size_t i = 0; i < sides; ++i) order(stream(), fork_, branches_[i].stream.get());
    std::size_t begun = 0;
    for (const Command& command : level) {
      if (!command.continues()) ++begun;
      cudaStream_t target = begun == 1 ? stream() : branches_[begun - 2].stream.get();
      if (captured || !command.rests) issue(command, target, captured != nullptr);
      if (captured) captured(target);
    }
    for (std::size_t i = 0; i < sides; ++i) order(branches_[i].stream.get(), branches_[i].done, stream());
    commands = commands.subspan(level.size());
  }
}

bool can_retarget(const Command& one, const Command& other) {
  if (const auto* copy = std::get_if<Transfer>(&one.action))
    return copy->kind == std::get<Transfer>(other.action).kind;
  if (const auto* signal = std::get_if<Signal>(&one.action)) return *signal == std::get<Signal>(other.action);
  const auto& first = std::get<Launch>(one.action);
  const auto& second = std::get<Launch>(other.action);
  // A slider can move a launch from one variant of the tile kernel to another.
  const auto has_tiles = [](const Launch& launch) {
    return std::holds_alternative<TileLaunch>(launch.argument);
  };
  return first.kernel == second.kernel || (has_tiles(first) && has_tiles(second));
}

bool is_known_to_equal(const Command& one, const Command& other) {
  if (const auto* copy = std::get_if<Transfer>(&one.action)) return *copy == std::get<Transfer>(other.action);
  if (std::holds_alternative<Signal>(one.action)) return true;
  const auto setup = [](const Launch& launch) {
    return std::tuple(launch.kernel, launch.blocks.x, launch.blocks.y, launch.blocks.z, launch.threads,
                      launch.shared_bytes);
  };
  const auto bytes = [](const Launch& launch) {
    return std::visit(
        [](const auto& held) { return std::string_view(reinterpret_cast<const char*>(&held), sizeof(held)); },
        launch.argument);
  };
  const auto& first = std::get<Launch>(one.action);
  const auto& second = std::get<Launch>(other.action);
  return setup(first) == setup(second) && bytes(first) == bytes(second);
}

void retarget(cudaGraphExec_t graph, cudaGraphNode_t node, const Command& command) {
  if (const auto* copy = std::get_if<Transfer>(&command.action)) {
    check(cudaGraphExecMemcpyNodeSetParams1D(graph, node, copy->to, copy->from, copy->bytes, copy->kind),
          "cudaGraphExecMemcpyNodeSetParams1D");
    return;
  }
  void* arguments = nullptr;
  const cudaKernelNodeParams kernel = kernel_parameters(std::get<Launch>(command.action), arguments);
  check(cudaGraphExecKernelNodeSetParams(graph, node, &kernel), "cudaGraphExecKernelNodeSetParams");
}

}  // namespace reelay::cuda

#include "pipeline/cuda/captured_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

// CUDA 13 added a parameter for edge data to the calls that list dependencies.
#if CUDART_VERSION >= 13000
#define REELAY_NO_EDGE_DATA nullptr,
#else
#define REELAY_NO_EDGE_DATA
#endif

namespace reelay::cuda {
namespace {

cudaGraphNode_t newest_node(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  const cudaGraphNode_t* nodes = nullptr;
  std::size_t count = 0;
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, REELAY_NO_EDGE_DATA & count),
        "cudaStreamGetCaptureInfo");
  if (count != 1) check(cudaErrorStreamCaptureInvalidated, "cudaStreamGetCaptureInfo");
  return nodes[0];
}

std::size_t shared_bytes_of(const Launch& launch) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, launch.kernel), "cudaFuncGetAttributes");
  return attributes.sharedSizeBytes + launch.shared_bytes;
}

GraphNode describe_node(const Command& command) {
  if (const auto* copy = std::get_if<Transfer>(&command.action)) {
    return {copy->kind == cudaMemcpyHostToDevice ? GraphNode::Kind::upload : GraphNode::Kind::download,
            fmt::format("{:.2f} MB", static_cast<double>(copy->bytes) / 1e6)};
  }
  const auto& launch = std::get<Launch>(command.action);
  return {.kind = GraphNode::Kind::kernel,
          .label =
              fmt::format("{}, {} blocks", launch.label, launch.blocks.x * launch.blocks.y * launch.blocks.z),
          .kernels = 1,
          .shared_bytes = shared_bytes_of(launch)};
}

}  // namespace

CapturedGraph capture_graph(Queue& queue, std::span<const Command> commands, const DoneFlag* flag) {
  CapturedGraph captured{.flag = flag};
  const auto end_capture = [&] {
    cudaGraph_t graph = nullptr;
    const cudaError_t status = cudaStreamEndCapture(queue.stream(), &graph);
    captured.graph.reset(graph);
    return status;
  };
  check(cudaStreamBeginCapture(queue.stream(), cudaStreamCaptureModeThreadLocal), "cudaStreamBeginCapture");
  try {
    queue.enqueue(commands, [&](cudaStream_t stream) { captured.nodes.push_back(newest_node(stream)); });
    if (flag != nullptr) flag->raise_in(queue.stream());
  } catch (...) {
    end_capture();  // Until then this thread could not even free memory.
    throw;
  }
  check(end_capture(), "cudaStreamEndCapture");
  return captured;
}

GraphExec instantiate_graph(const CapturedGraph& captured, cudaStream_t stream) {
  cudaGraphExec_t handle = nullptr;
  const int options = captured.flag != nullptr ? cudaGraphInstantiateFlagUseNodePriority : 0;
  check(cudaGraphInstantiate(&handle, captured.graph.get(), options), "cudaGraphInstantiate");
  GraphExec executable(handle);
  check(cudaGraphUpload(handle, stream), "cudaGraphUpload");
  return executable;
}

std::size_t measure_graph_bytes(const CapturedGraph& captured, cudaStream_t stream) {
  // The driver takes memory in large pages, and has some to spare at first, so only an average over many is
  // true.
  constexpr std::size_t count = 512;
  std::vector<GraphExec> graphs;
  const auto free_after_more = [&] {
    for (std::size_t i = 0; i < count; ++i) graphs.push_back(instantiate_graph(captured, stream));
    return free_device_bytes();
  };
  const std::size_t before = free_after_more();
  return (before - std::min(before, free_after_more())) / count;
}

GraphOutline outline_graph(const CapturedGraph& captured, std::span<const Command> commands) {
  GraphOutline outline;
  // Signals are left out, so each stands for the nodes that it waits for.
  std::vector<std::vector<std::size_t>> stands_for(commands.size());
  for (std::size_t i = 0; i < commands.size(); ++i) {
    std::vector<cudaGraphNode_t> earlier(commands.size());
    std::size_t count = earlier.size();
    check(cudaGraphNodeGetDependencies(captured.nodes[i], earlier.data(), REELAY_NO_EDGE_DATA & count),
          "cudaGraphNodeGetDependencies");
    for (cudaGraphNode_t node : std::span(earlier).first(count)) {
      std::ranges::copy(stands_for[std::ranges::find(captured.nodes, node) - captured.nodes.begin()],
                        std::back_inserter(stands_for[i]));
    }
    if (std::holds_alternative<Signal>(commands[i].action)) continue;
    if (commands[i].continues()) {
      GraphNode& network = outline.back();
      const auto& step = std::get<Launch>(commands[i].action);
      network.label = fmt::format("{}, {} kernels", step.label, ++network.kernels);
      network.shared_bytes = std::max(network.shared_bytes, shared_bytes_of(step));
      continue;
    }
    outline.push_back(describe_node(commands[i]));
    outline.back().after = std::exchange(stands_for[i], {outline.size() - 1});
  }
  return outline;
}

}  // namespace reelay::cuda

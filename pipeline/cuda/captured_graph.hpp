#pragma once

#include <span>
#include <vector>

#include "pipeline/cuda/command.hpp"
#include "pipeline/cuda/done_flag.hpp"
#include "pipeline/graph_outline.hpp"

namespace reelay::cuda {

/// Commands recorded as a graph, with the node that each became.
struct CapturedGraph {
  Graph graph;
  std::vector<cudaGraphNode_t> nodes;
  const DoneFlag* flag = nullptr;  ///< If it has one more node, which raises this.
};

/// Nothing runs. Other threads may use CUDA meanwhile.
CapturedGraph capture_graph(Queue& queue, std::span<const Command> commands, const DoneFlag* flag = nullptr);

/// Also uploads it, in `stream`, so that the first launch is like any other.
GraphExec instantiate_graph(const CapturedGraph& captured, cudaStream_t stream);

/// The device memory of one instantiation. 0 if hundreds of them take none.
std::size_t measure_graph_bytes(const CapturedGraph& captured, cudaStream_t stream);

/// The edges come from the driver. `commands` are the captured ones, or others of the same shape.
GraphOutline outline_graph(const CapturedGraph& captured, std::span<const Command> commands);

}  // namespace reelay::cuda

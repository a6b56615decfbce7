#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace reelay {

/// One node of a captured graph, as the driver reports it, or all those of a network.
struct GraphNode {
  enum class Kind : std::uint8_t { upload, kernel, download };
  Kind kind = Kind::kernel;
  std::string label;               ///< "3.1 MB", "blur + sharpen, 345 blocks".
  std::vector<std::size_t> after;  ///< The earlier nodes that it waits for.
  int kernels = 0;                 ///< More than 1 for a network.
  std::size_t shared_bytes = 0;    ///< What a block of it needs, at most.
};

constexpr const char* to_string(GraphNode::Kind kind) {
  return std::array{"upload", "kernel", "download"}.at(static_cast<std::size_t>(kind));
}

using GraphOutline = std::vector<GraphNode>;

inline int count_kernels(const GraphOutline& outline) {
  int kernels = 0;
  for (const GraphNode& node : outline) kernels += node.kernels;
  return kernels;
}

}  // namespace reelay

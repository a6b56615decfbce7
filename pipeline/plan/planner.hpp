#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "filters/core/chain/chain.hpp"
#include "filters/core/picture/chain_input.hpp"
#include "filters/core/picture/chain_output.hpp"

namespace reelay {

struct Plan;

/// One picture that a plan produces from each frame.
struct OutputRequest {
  bool filtered = true;  ///< False for the upright picture before the chain.
  Chain extra;  ///< Filters for this output alone, after the shared ones. They see one frame at a time.
  /// Any size, pixel format, matrix, range and siting; unset takes the offer. A size within one pixel is met
  /// by cutting or repeating the last row and column (from 512 pixels a side; smaller ones are resized),
  /// another shape by black bars, lost alpha by black behind.
  std::function<FrameFormat(const ChainOutput&)> choose_format;
};

/// Pure. Throws a usage error when the chain cannot apply to this input.
std::shared_ptr<const Plan> make_plan(const Chain& chain, const ChainInput& input,
                                      const std::vector<OutputRequest>& outputs = {{}}, bool fuse = true);

/// What the chain makes of this input. Throws as `make_plan` does.
ChainOutput output_of(const Chain& chain, const ChainInput& input);

/// Formats, stages and notes, as lines for people.
std::string describe(const Plan& plan);
/// The same as a Graphviz drawing.
std::string to_dot(const Plan& plan);

}  // namespace reelay

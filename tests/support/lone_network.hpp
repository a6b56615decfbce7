#pragma once

#include <memory>
#include <span>
#include <vector>

#include "filters/core/network/program.hpp"
#include "pipeline/backend.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay::test {

/// A plan of nothing but a network. Its frames pass for 8-bit pictures, and hold floats.
class LoneNetwork {
 public:
  LoneNetwork(NetworkProgram program, Size input);

  const std::shared_ptr<const Plan>& plan() const { return plan_; }

  /// Of three planes after each other.
  Frame input_frame(std::span<const float> planes) const;

  /// The outputs' channels after each other.
  std::vector<float> run(Backend& backend, std::span<const float> planes) const;

 private:
  std::shared_ptr<const NetworkProgram> program_;
  Size input_;
  std::shared_ptr<const Plan> plan_;
};

}  // namespace reelay::test

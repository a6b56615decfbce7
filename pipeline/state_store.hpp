#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "pipeline/frame.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay {

/// The latest blocks of each of a plan's states. After an edit or a pause some frames are made again, and
/// each then finds the same past as before.
class StateStore {
 public:
  /// Keeps those that the plan has too.
  void follow(const Plan& plan);
  void clear();

  /// Notes the block that is being written for its time, and gives the one before it in that take, or an
  /// empty frame.
  Frame exchange(int state, std::int64_t take, const Frame& block);

 private:
  struct State {
    StateKey key;
    std::int64_t take = -1;
    std::deque<Frame> blocks;  ///< By time.
  };

  std::vector<State> states_;
  std::size_t depth_ = 0;
};

}  // namespace reelay

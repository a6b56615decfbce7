#include "pipeline/state_store.hpp"

#include <algorithm>
#include <utility>

namespace reelay {

void StateStore::follow(const Plan& plan) {
  std::vector<State> states;
  for (const StateKey& key : plan.states) {
    const auto known = std::ranges::find(states_, key, &State::key);
    states.push_back(known != states_.end() ? std::move(*known) : State{key});
  }
  states_ = std::move(states);
  // As far back as rings are filled again, where a frame may have become two fields.
  depth_ = 4;
  for (const Segment& segment : plan.segments)
    depth_ += 2 * static_cast<std::size_t>(segment.before + frames_awaited(segment));
}

void StateStore::clear() {
  for (State& state : states_) state.blocks.clear();
}

Frame StateStore::exchange(int state, std::int64_t take, const Frame& block) {
  std::deque<Frame>& blocks = states_[state].blocks;
  if (std::exchange(states_[state].take, take) != take) blocks.clear();
  while (!blocks.empty() && blocks.back().time.seconds() >= block.time.seconds()) blocks.pop_back();
  Frame earlier = blocks.empty() ? Frame{} : blocks.back();
  blocks.push_back(block);
  while (blocks.size() > depth_) blocks.pop_front();
  return earlier;
}

}  // namespace reelay

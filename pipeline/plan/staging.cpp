#include "pipeline/plan/staging.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace reelay {
namespace {

/// First fit in a block that grows as needed.
class ScratchSpace {
 public:
  std::size_t take(std::size_t bytes) {
    std::size_t offset = 0;
    for (const auto& [start, length] : taken_) {
      if (start - offset >= bytes) break;
      offset = start + length;
    }
    taken_[offset] = bytes;
    size_ = std::max(size_, offset + bytes);
    return offset;
  }
  void release(std::size_t offset) { taken_.erase(offset); }
  std::size_t size() const { return size_; }

 private:
  std::map<std::size_t, std::size_t> taken_;
  std::size_t size_ = 0;
};

Storage scratch_storage(const Plane& plane, ScratchSpace& space) {
  const Sample rounded = plane.max_code > 255 ? Sample::u16 : Sample::u8;
  const Sample sample = plane.exact ? Sample::f32 : rounded;
  const int pitch = round_up(plane.size.width * sample_bytes(sample), 64);
  return {.kind = Storage::Kind::scratch,
          .sample = sample,
          .offset = space.take(static_cast<std::size_t>(pitch) * plane.size.height),
          .pitch = pitch};
}

}  // namespace

void arrange_stages(Plan& plan, std::vector<Job> jobs) {
  std::vector<std::size_t> ready_from(plan.planes.size());
  std::vector<std::size_t> last_read_in(plan.planes.size());
  for (Job& job : jobs) {
    const std::vector<PlaneRef> inputs = inputs_of(job.head);
    std::size_t stage = 0;
    for (const PlaneRef& input : inputs) stage = std::max(stage, ready_from[input.id]);
    for (const PlaneRef& input : inputs) last_read_in[input.id] = std::max(last_read_in[input.id], stage);
    for (const PlaneId output : outputs_of(job)) {
      ready_from[output] = stage + 1;
      last_read_in[output] = stage;
    }
    if (stage == plan.stages.size()) plan.stages.emplace_back();
    plan.stages[stage].push_back(std::move(job));
  }

  ScratchSpace space;
  for (std::size_t stage = 0; stage < plan.stages.size(); ++stage) {
    std::ranges::stable_sort(plan.stages[stage], {}, body_of);  // Jobs that one kernel can take lie together.
    for (const Job& job : plan.stages[stage]) {
      for (const PlaneId output : outputs_of(job)) {
        if (plan.storage[output].kind == Storage::Kind::nowhere)
          plan.storage[output] = scratch_storage(plan.planes[output], space);
      }
    }
    for (std::size_t id = 0; id < plan.storage.size(); ++id) {
      if (plan.storage[id].kind == Storage::Kind::scratch && last_read_in[id] == stage)
        space.release(plan.storage[id].offset);
    }
  }
  plan.scratch_bytes = space.size();
}

}  // namespace reelay

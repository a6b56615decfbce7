#include "batch/lane_keeper.hpp"

#include <mutex>
#include <vector>

#include "pipeline/lane.hpp"

namespace reelay {
namespace {

class LaneKeeper final : public Backend {
 public:
  explicit LaneKeeper(std::shared_ptr<Backend> inner) : inner_(std::move(inner)) {}

  std::string_view name() const override { return inner_->name(); }
  std::string description() const override { return inner_->description(); }
  std::optional<int> cuda_device() const override { return inner_->cuda_device(); }
  FramePool& host_pool() override { return inner_->host_pool(); }
  FramePool& device_pool() override { return inner_->device_pool(); }
  Frame copy(const Frame& frame, FramePool& pool) override { return inner_->copy(frame, pool); }
  std::unique_ptr<FillStream> make_fill_stream() override { return inner_->make_fill_stream(); }

  std::unique_ptr<Lane> make_lane(bool timed) override {
    if (timed) return inner_->make_lane(timed);
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(inner_->make_lane(false));
    auto lent = std::make_unique<LentLane>(*this, std::move(idle_.back()));
    idle_.pop_back();
    return lent;
  }

 private:
  class LentLane final : public Lane {
   public:
    LentLane(LaneKeeper& keeper, std::unique_ptr<Lane> lane) : keeper_(keeper), lane_(std::move(lane)) {}
    /// A lane whose last step was not a finished wait may be busy or broken, and is not kept.
    ~LentLane() override {
      const std::scoped_lock lock(keeper_.mutex_);
      if (at_rest_) keeper_.idle_.push_back(std::move(lane_));
    }

    void load(std::shared_ptr<const Plan> plan) override { in_use().load(std::move(plan)); }
    std::shared_ptr<Handovers> handovers() override { return lane_->handovers(); }
    void follow(const std::shared_ptr<Handovers>& previous) override { lane_->follow(previous); }
    void run(const Work& work) override { in_use().run(work); }
    LaneGraph* graph() override { return in_use().graph(); }
    bool done() override { return in_use().done(); }
    void wait() override {
      in_use().wait();
      at_rest_ = true;
    }

   private:
    Lane& in_use() {
      at_rest_ = false;
      return *lane_;
    }

    LaneKeeper& keeper_;
    std::unique_ptr<Lane> lane_;
    bool at_rest_ = true;
  };

  std::shared_ptr<Backend> inner_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Lane>> idle_;
};

}  // namespace

std::shared_ptr<Backend> keep_lanes(std::shared_ptr<Backend> backend) {
  return std::make_shared<LaneKeeper>(std::move(backend));
}

}  // namespace reelay

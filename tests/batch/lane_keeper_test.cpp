#include "batch/lane_keeper.hpp"

#include <gtest/gtest.h>

#include "pipeline/lane.hpp"

namespace reelay {
namespace {

/// Has a token of the back end's for as long as it lives.
class CountedLane final : public Lane {
 public:
  explicit CountedLane(std::shared_ptr<int> token) : token_(std::move(token)) {}
  void load(std::shared_ptr<const Plan> /*plan*/) override {}
  void run(const Work& /*work*/) override {}
  bool done() override { return true; }
  void wait() override {}

 private:
  std::shared_ptr<int> token_;
};

class CountingBackend final : public Backend {
 public:
  std::string_view name() const override { return "counting"; }
  std::string description() const override { return "counting"; }
  std::optional<int> cuda_device() const override { return 0; }
  FramePool& host_pool() override { return pool_; }
  FramePool& device_pool() override { return pool_; }
  Frame copy(const Frame& frame, FramePool& /*pool*/) override { return frame; }
  std::unique_ptr<Lane> make_lane(bool /*timed*/) override {
    ++*made_;
    return std::make_unique<CountedLane>(made_);
  }

  int lanes_made() const { return *made_; }
  long lanes_alive() const { return made_.use_count() - 1; }

 private:
  FramePool pool_;
  std::shared_ptr<int> made_ = std::make_shared<int>(0);
};

TEST(LaneKeeper, LanesServeFileAfterFileUnlessTheyWereLeftAtWork) {
  const auto backend = std::make_shared<CountingBackend>();
  const std::shared_ptr<Backend> keeper = keep_lanes(backend);
  for (int file = 0; file < 3; ++file) {
    const std::unique_ptr<Lane> unused = keeper->make_lane(false);
    const std::unique_ptr<Lane> lane = keeper->make_lane(false);
    lane->run({});
    lane->wait();
  }
  EXPECT_EQ(backend->lanes_made(), 2);
  EXPECT_EQ(backend->lanes_alive(), 2);
  keeper->make_lane(false)->run({});
  EXPECT_EQ(backend->lanes_alive(), 1);
}

}  // namespace
}  // namespace reelay

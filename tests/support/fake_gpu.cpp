#include "tests/support/fake_gpu.hpp"

#include <gtest/gtest.h>

#include <utility>

#include "pipeline/lane.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay::test {
namespace {

class FakeLane : public Lane, private LaneGraph {
 public:
  FakeLane(FakeGpu& gpu, std::unique_ptr<Lane> cpu) : gpu_(gpu), cpu_(std::move(cpu)) {}
  ~FakeLane() override { complete(); }
  FakeLane(const FakeLane&) = delete;
  FakeLane& operator=(const FakeLane&) = delete;

  void load(std::shared_ptr<const Plan> plan) override {
    step_while_idle();
    loaded_ = std::move(plan);
  }
  void run(const Work& work) override { start(loaded_, work); }
  LaneGraph* graph() override { return this; }

  /// Work takes a varying number of questions, so later frames finish before earlier ones.
  bool done() override {
    if (gpu_.steps % 5 == 0) complete();
    return !running_;
  }
  void wait() override {
    gpu_.step();
    complete();
  }

 private:
  void capture(const Work& work) override {
    step_while_idle();
    captured_ = loaded_;
    memories_ = FrameMemories(work);
  }
  bool update() override {
    step_while_idle();
    if (!executable_ || executable_->stages.size() != captured_->stages.size()) return false;
    executable_ = captured_;
    return true;
  }
  void instantiate() override {
    step_while_idle();
    executable_ = captured_;
  }
  void replay(const Work& work) override {
    EXPECT_TRUE(memories_.match(work));
    start(executable_, work);
  }
  GraphOutline outline() const override { return {}; }
  std::size_t measure_bytes() override { return 0; }

  void step_while_idle() {
    EXPECT_FALSE(running_) << "a busy lane was changed";
    gpu_.step();
  }

  void start(const std::shared_ptr<const Plan>& plan, const Work& work) {
    step_while_idle();
    running_ = plan;
    work_ = work;
    work_.input.owner.reset();
    for (Neighbour& neighbour : work_.neighbours) {
      EXPECT_EQ(neighbour.frame.memory, Memory::device);
      neighbour.frame.owner.reset();
    }
    for (Frame& output : work_.outputs) output.owner.reset();
  }

  void complete() {
    if (!running_) return;
    cpu_->load(std::exchange(running_, nullptr));
    cpu_->run(work_);
  }

  FakeGpu& gpu_;
  std::unique_ptr<Lane> cpu_;
  std::shared_ptr<const Plan> loaded_, captured_, executable_, running_;
  FrameMemories memories_;
  Work work_;
};

}  // namespace

FakeGpu::FakeGpu()
    : cpu_(open_backend({.choice = BackendChoice::cpu, .threads = 1}, {})),
      host_pool_(Memory::pinned, allocator()),
      device_pool_(Memory::device, allocator()) {}

FramePool::Allocate FakeGpu::allocator() {
  return [this](std::size_t bytes) {
    step();
    return FramePool().take_buffer(bytes);
  };
}

std::unique_ptr<Lane> FakeGpu::make_lane(bool timed) {
  step();
  return std::make_unique<FakeLane>(*this, cpu_->make_lane(timed));
}

void FakeGpu::step() {
  if (steps++ == failing_step) throw Error(Fault::runtime, "the fake GPU failed");
}

}  // namespace reelay::test

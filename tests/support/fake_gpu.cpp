#include "tests/support/fake_gpu.hpp"

#include <gtest/gtest.h>

#include <utility>

#include "pipeline/lane.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay::test {
namespace {

/// A run that has been started. It is on its own, so that another lane can wait for it.
struct StartedRun {
  void complete() {
    if (std::exchange(completed, true)) return;
    if (follows) std::exchange(follows, nullptr)->complete();
    for (const SegmentWork& part : work.segments) {
      if (!part.upload) continue;
      std::ranges::copy(part.upload->from, part.upload->to);
      ++gpu.uploads;
    }
    for (const Stage& stage : work.plan->stages) {
      for (const Job& job : stage) gpu.jobs += work.segments[work.plan->segment_of(job)].runs ? 1 : 0;
    }
    cpu.load(work.plan);
    cpu.run(work);
  }

  FakeGpu& gpu;
  Lane& cpu;
  Work work;
  std::shared_ptr<StartedRun> follows;
  bool completed = false;
};

struct LatestRun : Handovers {
  std::shared_ptr<StartedRun> run;
};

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
  std::shared_ptr<Handovers> handovers() override { return latest_; }
  void follow(const std::shared_ptr<Handovers>& previous) override {
    previous_ = std::static_pointer_cast<LatestRun>(previous);
  }
  LaneGraph* graph() override { return this; }

  /// Work takes a varying number of questions, so later frames finish before earlier ones.
  bool done() override {
    if (gpu_.steps % 5 == 0) complete();
    return !is_running();
  }
  void wait() override {
    gpu_.step();
    complete();
  }

 private:
  void capture(const Work& work) override {
    step_while_idle();
    captured_ = loaded_;
    memories_ = Transfers(work);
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
    EXPECT_FALSE(is_running()) << "a busy lane was changed";
    gpu_.step();
  }

  void start(const std::shared_ptr<const Plan>& plan, const Work& work) {
    step_while_idle();
    const auto run = std::make_shared<StartedRun>(gpu_, *cpu_, work);
    run->work.plan = plan;
    for (SegmentWork& part : run->work.segments) {
      EXPECT_TRUE(part.uploads || !part.upload);
      if (part.upload) part.upload->owners = {};
    }
    for (std::size_t i = 0; i < work.ports.size(); ++i) {
      Frame& port = run->work.ports[i];
      const Memory memory =
          work.plan->ports[i].kind == Port::Kind::sighting ? Memory::pinned : Memory::device;
      EXPECT_TRUE(port.view.data[0] == nullptr || port.memory == memory);
      port.owner.reset();
    }
    for (Frame& output : run->work.outputs) output.owner.reset();
    if (previous_ && !plan->handovers.empty()) run->follows = previous_->run;
    latest_->run = run;
    if (++gpu_.starts % 3 == 0) complete();  // Ahead of the lanes before it.
  }

  bool is_running() const { return latest_->run && !latest_->run->completed; }

  void complete() {
    if (latest_->run) latest_->run->complete();
  }

  FakeGpu& gpu_;
  std::unique_ptr<Lane> cpu_;
  std::shared_ptr<const Plan> loaded_, captured_, executable_;
  Transfers memories_;
  std::shared_ptr<LatestRun> latest_ = std::make_shared<LatestRun>();
  std::shared_ptr<LatestRun> previous_;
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

#include "pipeline/backend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/assert.hpp"
#include "pipeline/cpu/network.hpp"
#include "pipeline/cpu/routines.hpp"
#include "pipeline/cpu/tile.hpp"
#include "pipeline/cpu/workers.hpp"
#include "pipeline/lane.hpp"

namespace reelay {
namespace {

/// Does all the work inside `run`, one stage after another, with a stage's tiles spread over the workers.
class CpuLane : public Lane {
 public:
  explicit CpuLane(Workers& workers) : workers_(workers) {}

  void load(std::shared_ptr<const Plan> plan) override {
    plan_ = std::move(plan);
    scratch_.reset();
    if (plan_->scratch_bytes > 0) scratch_ = scratch_pool_.take_buffer(plan_->scratch_bytes);
  }

  void run(const Work& work) override {
    const Clock::time_point start = Clock::now();
    REELAY_ASSERT(work.plan == plan_);
    outputs_.clear();
    for (const Frame& output : work.outputs) outputs_.push_back(output.view);
    for (const Stage& stage : plan_->stages) run_stage(stage, work, {outputs_, scratch_.get()});
    time_ = Clock::now() - start;
  }

  bool done() override { return true; }
  void wait() override {}
  Clock::duration device_time() override { return time_; }

 private:
  struct Task {
    std::size_t job = 0;
    Box tile;  ///< Of samples, or of a routine's teams.
  };

  void run_stage(const Stage& stage, const Work& work, const LaneMemory& memory) {
    jobs_.clear();
    tasks_.clear();
    for (const Job& job : stage) {
      if (!work.segments[plan_->segment_of(job)].runs) continue;
      const BoundJob bound = bind_job(work, memory, job);
      if (std::holds_alternative<Inference>(job.head)) {
        run_cpu_network(bound, workers_);
      } else if (const auto* routine = std::get_if<Routine>(&job.head)) {
        add_tasks(bound, routine->teams, {routine->teams.width, 1});
      } else {
        add_tasks(bound, bound.output().size, cpu_tile_size(bound, workers_.count()));
      }
    }
    workers_.for_each(tasks_.size(), [&](std::size_t i) {
      const BoundJob& bound = jobs_[tasks_[i].job];
      (std::holds_alternative<Routine>(bound.job->head) ? run_cpu_routine : run_cpu_tile)(bound,
                                                                                          tasks_[i].tile);
    });
  }

  void add_tasks(const BoundJob& bound, Size whole, Size tile) {
    for (int y = 0; y < whole.height; y += tile.height) {
      for (int x = 0; x < whole.width; x += tile.width)
        tasks_.push_back({jobs_.size(), Box{x, y, x + tile.width, y + tile.height}.within(whole)});
    }
    jobs_.push_back(bound);
  }

  Workers& workers_;
  std::shared_ptr<const Plan> plan_;
  FramePool scratch_pool_;
  std::shared_ptr<std::byte> scratch_;
  Clock::duration time_{};
  // Members only so that their memory is reused.
  std::vector<FrameView> outputs_;
  std::vector<BoundJob> jobs_;
  std::vector<Task> tasks_;
};

class CpuBackend : public Backend {
 public:
  explicit CpuBackend(int threads) : workers_(threads) {}

  std::string_view name() const override { return "cpu"; }
  std::string description() const override {
    return fmt::format("{}, {} thread{}", instruction_set_in_use(), workers_.count(),
                       workers_.count() == 1 ? "" : "s");
  }
  std::optional<int> cuda_device() const override { return std::nullopt; }
  /// One thread takes them so slowly that more would only push each other out of the cache.
  int frames_ahead() const override { return workers_.count() == 1 ? 1 : Backend::frames_ahead(); }
  int spare_cores() const override { return workers_.count() - 1; }
  FramePool& host_pool() override { return pool_; }
  FramePool& device_pool() override { return pool_; }
  Frame copy(const Frame& frame, FramePool& pool) override { return pool.take_copy(frame); }
  std::unique_ptr<Lane> make_lane(bool /*timed*/) override { return std::make_unique<CpuLane>(workers_); }

 private:
  Workers workers_;
  FramePool pool_;
};

}  // namespace

std::shared_ptr<Backend> make_cpu_backend(int threads) { return std::make_shared<CpuBackend>(threads); }

}  // namespace reelay

#include "pipeline/cpu/workers.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <thread>
#include <vector>

namespace reelay {

#ifdef REELAY_THREAD_SANITIZER
// Distributions do not build oneTBB for ThreadSanitizer, which then reports races where there are none.
struct Workers::Arena {
  void spread(std::size_t tasks, const std::function<void(std::size_t)>& task) const {
    std::vector<std::jthread> running;
    for (int first = 0; first < threads; ++first) {
      running.emplace_back([&, first] {
        for (std::size_t i = first; i < tasks; i += threads) task(i);
      });
    }
  }

  explicit Arena(int count) : threads(count) {}
  int threads;
};
#else
struct Workers::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;

  void spread(std::size_t tasks, const std::function<void(std::size_t)>& task) {
    execute([&] { tbb::parallel_for(std::size_t{0}, tasks, task); });
  }
};
#endif

Workers::Workers(int threads)
    : count_(threads > 0 ? std::min(threads, tbb::info::default_concurrency())
                         : tbb::info::default_concurrency()),
      arena_(std::make_unique<Arena>(count_)) {}

Workers::~Workers() = default;

void Workers::for_each(std::size_t tasks, const std::function<void(std::size_t)>& task) {
  if (count_ > 1 && tasks > 1) {
    arena_->spread(tasks, task);
  } else {
    for (std::size_t i = 0; i < tasks; ++i) task(i);
  }
}

}  // namespace reelay

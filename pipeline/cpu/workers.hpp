#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace reelay {

/// A limited number of threads, the caller's among them. Thread-safe.
class Workers {
 public:
  /// 0 is one per core.
  explicit Workers(int threads);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  int count() const { return count_; }
  /// Calls `task` with every index below `tasks`, and returns when all calls have.
  void for_each(std::size_t tasks, const std::function<void(std::size_t)>& task);

 private:
  struct Arena;
  int count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace reelay

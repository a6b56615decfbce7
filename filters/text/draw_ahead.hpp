#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "filters/core/passes/segment.hpp"

namespace reelay {

/// Draws texts that are expected soon, on threads of its own. Its owner never waits for them: what is not
/// ready in time, it draws itself. For one thread.
class DrawAhead {
 public:
  using Draw = std::function<Sheet(const std::string& text)>;

  /// Each thread calls `make_draw` once, and keeps what that gives to itself.
  DrawAhead(int threads, const std::function<Draw()>& make_draw);

  /// Adds to the texts that are expected, in the order in which they will be taken.
  void expect(std::vector<std::string> texts);

  struct Taken {
    bool was_expected = false;
    std::optional<Sheet> sheet;  ///< If it is ready.
  };

  /// Forgets the texts up to this one, or all if it is not among them.
  Taken take(const std::string& text);

 private:
  struct Expected {
    std::string text;
    std::optional<Sheet> sheet;
  };

  void draw_expected(const Draw& draw, const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any has_more_;
  std::deque<Expected> expected_;
  // These count all texts that were ever expected.
  std::size_t forgotten_ = 0;
  std::size_t begun_ = 0;  ///< Or forgotten before that.

  std::vector<std::jthread> threads_;
};

}  // namespace reelay

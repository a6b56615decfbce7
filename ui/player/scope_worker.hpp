#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <thread>

#include "base/channel.hpp"
#include "pipeline/backend.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/scopes.hpp"

namespace reelay::ui {

/// Measures the newest picture about ten times a second, on a thread of its own that no frame waits for.
class ScopeWorker {
 public:
  ScopeWorker(std::shared_ptr<Backend> backend, Messages& messages, std::function<void()> wake);
  ~ScopeWorker() { pictures_.abandon(); }
  ScopeWorker(const ScopeWorker&) = delete;
  ScopeWorker& operator=(const ScopeWorker&) = delete;

  /// A picture of the screen's, in any memory.
  void offer(const Frame& picture) { pictures_.push(picture); }
  std::optional<Scopes> take() { return results_.try_pop(); }

 private:
  Channel<Frame> pictures_{1, Overflow::drop_oldest};
  Channel<Scopes> results_{1, Overflow::drop_oldest};
  std::jthread thread_;
};

}  // namespace reelay::ui

#include "ui/player/scope_worker.hpp"

#include "base/thread_name.hpp"

namespace reelay::ui {

ScopeWorker::ScopeWorker(std::shared_ptr<Backend> backend, Messages& messages, std::function<void()> wake)
    : thread_([this, backend = std::move(backend), &messages, wake = std::move(wake)] {
        name_this_thread("reelay scopes");
        FramePool pool;
        while (std::optional<Frame> picture = pictures_.pop()) {
          messages.attempt([&] {
            if (picture->memory == Memory::device) picture = backend->copy(*picture, backend->host_pool());
            results_.push(measure_scopes(*picture, pool));
          });
          wake();
          std::this_thread::sleep_for(std::chrono::milliseconds(100));
        }
      }) {}

}  // namespace reelay::ui

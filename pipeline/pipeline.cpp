#include "pipeline/pipeline.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "base/thread_name.hpp"
#include "pipeline/engine.hpp"
#include "pipeline/read_ahead.hpp"

namespace reelay {

/// What the threads share. Callers leave requests under the mutex, and the engine takes them between frames.
class Pipeline::State {
 public:
  State(std::shared_ptr<Backend> backend, std::shared_ptr<Source> source, Settings settings, Notify notify)
      : backend_(std::move(backend)),
        source_(std::move(source)),
        notify_(std::move(notify)),
        settings_(std::move(settings)),
        input_(*source_,
               {.frames = static_cast<std::size_t>(backend_->frames_ahead()),
                .pins_for = backend_.get(),
                .on_failure = [this](std::exception_ptr failure) { end_early(std::move(failure)); }}) {}

  std::shared_future<void> attach(std::shared_ptr<Sink> sink) {
    const auto outlet = std::make_shared<Outlet>(
        std::move(sink), [this](std::exception_ptr failure) { end_early(std::move(failure)); });
    const std::scoped_lock lock(mutex_);
    if (closed_)
      outlet->abandon(std::make_exception_ptr(Error(Fault::runtime, "the video has already ended")));
    outlets_.push_back({outlet});
    return outlet->ended();
  }

  void detach(const Sink& sink) {
    const std::scoped_lock lock(mutex_);
    for (Attached& attached : outlets_) {
      if (&attached.outlet->sink() != &sink) continue;
      attached.wanted = false;
      if (!attached.fed) attached.outlet->close();
    }
    input_.wake();
  }

  void start() {
    input_.start();
    engine_thread_ = std::jthread([this] {
      try {
        filter_frames();
      } catch (...) {
        end_early(std::current_exception());
      }
      await_sinks();
    });
  }

  void apply(Settings settings) {
    const std::scoped_lock lock(mutex_);
    settings_ = std::move(settings);
  }

  void stop_reading() {
    input_.stop();
    stop_.request_stop();
  }

  /// A null `failure` is a cancel. Only the first call counts.
  void end_early(std::exception_ptr failure) {
    {
      const std::scoped_lock lock(mutex_);
      if (std::exchange(aborted_, true)) return;
      closed_ = true;
      if (!ended_) failure_ = failure;
      // Sinks first: otherwise the engine could take the empty input for its end and let them finish.
      if (!failure) failure = std::make_exception_ptr(Error(Fault::runtime, "cancelled"));
      for (const Attached& attached : outlets_) attached.outlet->abandon(failure);
    }
    stop_reading();
  }

  bool wait_for(Clock::duration timeout) {
    std::unique_lock lock(mutex_);
    return end_signal_.wait_for(lock, timeout, [&] { return ended_; });
  }

  void wait() {
    std::unique_lock lock(mutex_);
    end_signal_.wait(lock, [&] { return ended_; });
    if (failure_) std::rethrow_exception(failure_);
  }

  PipelineStats stats() const {
    const std::scoped_lock lock(mutex_);
    return stats_;
  }

 private:
  struct Attached {
    std::shared_ptr<Outlet> outlet;
    bool wanted = true;
    bool fed = false;  ///< The engine knows it, and so is the one to close it.
  };

  void filter_frames() {
    name_this_thread("reelay engine");
    Engine engine(*backend_, *source_, current_settings(), notify_);
    Clock::duration source_wait{};
    for (bool ended = false, hungry = true; !ended || !hungry || !engine.idle();) {
      const Clock::time_point asked = Clock::now();
      std::optional<Frame> frame;
      if (hungry) frame = engine.idle() ? input_.pop() : input_.try_pop();
      source_wait += Clock::now() - asked;
      engine.set_outlets(wanted_outlets());
      engine.set_settings(current_settings());
      const bool starved = hungry && !frame;
      if (frame) engine.push(std::move(*frame));
      if (starved && !ended && input_.drained()) {
        ended = true;
        engine.end_input(source_->was_cut());
      }
      hungry = !engine.submit_next(stop_.get_token());
      if (starved && hungry && !engine.idle()) engine.deliver_oldest();
      engine.deliver_finished();
      const std::scoped_lock lock(mutex_);
      stats_ = engine.stats();
      stats_.source_wait = source_wait;
      stats_.dropped = input_.dropped();
    }
  }

  Settings current_settings() const {
    const std::scoped_lock lock(mutex_);
    return settings_;
  }

  Engine::Outlets wanted_outlets() {
    Engine::Outlets wanted;
    Engine::Outlets ended;  // Joined after the lock is released.
    const std::scoped_lock lock(mutex_);
    std::erase_if(outlets_, [&](Attached& attached) {
      if (attached.outlet->has_ended()) {
        ended.push_back(attached.outlet);
        return true;
      }
      if (attached.wanted) wanted.push_back(attached.outlet);
      attached.fed = attached.fed || attached.wanted;
      return false;
    });
    return wanted;
  }

  void await_sinks() {
    std::unique_lock lock(mutex_);
    closed_ = true;
    const std::vector<Attached> outlets = outlets_;
    lock.unlock();
    for (const Attached& attached : outlets) attached.outlet->close();
    for (const Attached& attached : outlets) attached.outlet->ended().wait();
    input_.join();
    lock.lock();
    ended_ = true;
    end_signal_.notify_all();
  }

  const std::shared_ptr<Backend> backend_;
  const std::shared_ptr<Source> source_;
  const Notify notify_;
  std::stop_source stop_;

  mutable std::mutex mutex_;
  std::condition_variable end_signal_;
  Settings settings_;
  PipelineStats stats_;
  std::exception_ptr failure_;
  bool aborted_ = false;
  bool closed_ = false;  ///< No further sink can get a frame.
  bool ended_ = false;
  std::vector<Attached> outlets_;

  ReadAhead input_;
  std::jthread engine_thread_;
};

Pipeline::Pipeline(std::shared_ptr<Backend> backend, std::shared_ptr<Source> source, Settings settings,
                   Notify notify)
    : state_(std::make_unique<State>(std::move(backend), std::move(source), std::move(settings),
                                     std::move(notify))) {}

Pipeline::~Pipeline() { cancel(); }

std::shared_future<void> Pipeline::attach(std::shared_ptr<Sink> sink) {
  return state_->attach(std::move(sink));
}
void Pipeline::detach(const Sink& sink) { state_->detach(sink); }
void Pipeline::start() { state_->start(); }
void Pipeline::apply(Settings settings) { state_->apply(std::move(settings)); }
void Pipeline::stop_reading() { state_->stop_reading(); }
void Pipeline::cancel() { state_->end_early(nullptr); }
bool Pipeline::wait_for(Clock::duration timeout) { return state_->wait_for(timeout); }
void Pipeline::wait() { state_->wait(); }
PipelineStats Pipeline::stats() const { return state_->stats(); }

}  // namespace reelay

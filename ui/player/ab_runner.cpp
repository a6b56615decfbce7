#include "ui/player/ab_runner.hpp"

#include <optional>

#include "base/thread_name.hpp"
#include "ui/player/ab_trial.hpp"

namespace reelay::ui {
namespace {

constexpr int rounds_of_a_glance = 12;
constexpr std::chrono::milliseconds time_to_settle(600);
constexpr std::chrono::milliseconds rest_between_rounds(40);

std::size_t slot_of(AbSubject subject) { return static_cast<std::size_t>(subject); }

}  // namespace

AbRunner::AbRunner(std::shared_ptr<Backend> backend, Messages& messages)
    : backend_(std::move(backend)),
      messages_(messages),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void AbRunner::request(AbRequest request) {
  if (request.samples.empty()) return;
  request.settings.mode = Mode::graph;  // Both are measured, whichever plays.
  const std::scoped_lock lock(mutex_);
  const bool edited = request_.samples.empty() || request.settings != request_.settings ||
                      request.samples[0].format != request_.samples[0].format;
  if (edited)
    for (AbResult& result : results_) result.outdated = true;
  if (edited || request.subject != request_.subject) ++generation_;
  request_ = std::move(request);
  if (wants_rounds()) changed_.notify_all();
}

AbResult AbRunner::result(AbSubject subject) const {
  const std::scoped_lock lock(mutex_);
  return results_.at(slot_of(subject));
}

bool AbRunner::wants_rounds() const {
  if (request_.effort == AbRequest::Effort::none || failed_generation_ == generation_) return false;
  const AbResult& result = results_.at(slot_of(request_.subject));
  return request_.effort == AbRequest::Effort::steady || result.outdated ||
         result.report->rounds() < rounds_of_a_glance;
}

void AbRunner::serve(const std::stop_token& stop) {
  name_this_thread("reelay a/b");
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return wants_rounds(); }) && !stop.stop_requested()) {
    const std::uint64_t generation = generation_;
    if (changed_.wait_for(lock, stop, time_to_settle, [&] { return generation_ != generation; })) continue;
    if (stop.stop_requested() || !wants_rounds()) continue;
    try {
      measure(lock, stop);
    } catch (const std::exception& error) {
      messages_.complain(std::string("cannot measure graph against stream: ") + error.what());
      if (!lock) lock.lock();
      failed_generation_ = generation;
    }
  }
}

/// Holds the lock on entry and on return, but never while the GPU is used.
void AbRunner::measure(std::unique_lock<std::mutex>& lock, const std::stop_token& stop) {
  AbRequest request = request_;
  const auto superseded = [this, generation = generation_] {
    return generation_ != generation || !wants_rounds();
  };
  lock.unlock();
  if (request.subject == AbSubject::background) request.settings.chain = background_chain();
  if (request.subject == AbSubject::small_frames) {
    request.settings.chain = long_chain();
    request.samples = small_frames(backend_->host_pool());
  }
  std::optional<AbTrial> trial(std::in_place, backend_, request.settings, request.samples);
  for (bool more = true; more; lock.unlock()) {
    trial->run_round();
    auto report = std::make_shared<const AbReport>(trial->report());
    lock.lock();
    if (!superseded()) results_.at(slot_of(request.subject)) = {std::move(report)};
    more = !changed_.wait_for(lock, stop, rest_between_rounds, superseded) && !stop.stop_requested();
  }
  trial.reset();
  lock.lock();
}

}  // namespace reelay::ui

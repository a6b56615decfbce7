#include "ui/model/meter.hpp"

namespace reelay::ui {

void Meter::add(const FrameTrace& trace, Clock::duration waited, Clock::time_point now) {
  shown_.push_back(now);
  latency_.add(microseconds(now - trace.submitted - waited));
  latency_with_wait_.add(microseconds(now - trace.submitted));
  submit_[trace.mode].add(microseconds(trace.submit_cost));
}

void Meter::update(const Drops& drops, Clock::time_point now) {
  const Clock::time_point long_ago = now - std::chrono::seconds(2);
  while (!shown_.empty() && shown_.front() < long_ago) shown_.pop_front();
  drops_.emplace_back(now, drops);
  while (drops_.front().first < long_ago && drops_.size() > 1) drops_.pop_front();
}

double Meter::rate() const {
  if (shown_.size() < 2 || shown_.back() == shown_.front()) return 0;
  return static_cast<double>(shown_.size() - 1) / to_seconds(shown_.back() - shown_.front());
}

}  // namespace reelay::ui

#include "pipeline/outlet.hpp"

#include <utility>

#include "base/thread_name.hpp"

namespace reelay {

Outlet::Outlet(std::shared_ptr<Sink> sink, FailureHandler on_failure)
    : sink_(std::move(sink)),
      traits_(sink_->traits()),
      on_failure_(std::move(on_failure)),
      queue_(traits_.queue_frames, traits_.overflow),
      ended_(end_.get_future()),
      thread_([this] { write_frames(); }) {}

bool Outlet::has_ended() const {
  return ended_.wait_for(Clock::duration::zero()) == std::future_status::ready;
}

OutputRequest Outlet::request() {
  return {traits_.filtered, traits_.extra, [this](const ChainOutput& offer) {
            try {
              return sink_->choose_format(offer);
            } catch (...) {
              if (traits_.essential) throw;
              abandon(std::current_exception());
              return offer.format;
            }
          }};
}

void Outlet::abandon(std::exception_ptr reason) {
  {
    const std::scoped_lock lock(mutex_);
    if (failure_) return;
    failure_ = std::move(reason);
  }
  queue_.abandon();
  if (!has_ended()) sink_->interrupt();
}

std::exception_ptr Outlet::failure() {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

void Outlet::write_frames() {
  name_this_thread("reelay sink");
  try {
    while (const std::optional<Frame> frame = queue_.pop()) sink_->write(*frame);
    if (!failure()) {
      sink_->finish();
      end_.set_value();
      return;
    }
  } catch (...) {
    if (traits_.essential) on_failure_(std::current_exception());
    abandon(std::current_exception());
  }
  end_.set_exception(failure());
}

}  // namespace reelay

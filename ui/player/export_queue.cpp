#include "ui/player/export_queue.hpp"

#include <algorithm>

namespace reelay::ui {

void ExportQueue::add(ConvertJob job) {
  check_job(job);
  if (writes(job.output.text()))
    throw Error(Fault::usage, job.output.label() + " is in the queue already; choose another name");
  jobs_.push_back(std::move(job));
  if (!running_) start_first();
}

bool ExportQueue::writes(const std::string& output) const {
  return std::ranges::any_of(jobs_, [&](const ConvertJob& job) { return job.output.text() == output; });
}

void ExportQueue::start_first() {
  share_ = 0;
  running_.emplace([this, job = jobs_.front()](const std::stop_token& stop) {
    const auto progress = [this](const ConvertProgress& so_far) { share_ = so_far.fraction.value_or(0); };
    return convert(job, backend_, {.notify = messages_.notifier(), .progress = progress, .cancel = stop});
  });
}

void ExportQueue::end_first() {
  const std::string name = jobs_.front().output.label();
  try {
    const ConvertReport report = running_->take();
    if (report.cancelled) {
      messages_.say("the export of " + name + " was cancelled");
    } else if (report.damage.any()) {
      messages_.complain("exported " + name + ", but the input is damaged: " + to_string(report.damage));
    } else {
      messages_.confirm("exported " + name);
    }
  } catch (const std::exception& error) {
    messages_.complain("cannot export " + name + ": " + error.what());
  }
  running_.reset();
  jobs_.pop_front();
}

void ExportQueue::cancel(const std::string& output) {
  const auto job =
      std::ranges::find(jobs_, output, [](const ConvertJob& each) { return each.output.text(); });
  if (job == jobs_.end()) return;
  if (job == jobs_.begin()) {
    running_->stop();
  } else {
    jobs_.erase(job);
  }
}

void ExportQueue::cancel_all() {
  if (!running_) return;
  jobs_.resize(1);
  running_->stop();
}

bool ExportQueue::poll() {
  if (!running_ || !running_->done()) return false;
  end_first();
  if (!jobs_.empty()) start_first();
  return true;
}

void ExportQueue::finish() {
  cancel_all();
  if (running_) end_first();
}

}  // namespace reelay::ui

#include "pipeline/engine.hpp"

#include <algorithm>
#include <utility>

#include "pipeline/plan/plan.hpp"

namespace reelay {

Engine::Engine(Backend& backend, Settings settings, Notify notify)
    : backend_(backend),
      settings_(std::move(settings)),
      notify_(std::move(notify)),
      scheduler_(backend, settings_.lanes) {}

void Engine::set_settings(const Settings& settings) {
  if (settings.lanes != settings_.lanes) {
    deliver_all();
    scheduler_.set_lanes(settings.lanes);
  }
  if (settings.chain != settings_.chain || settings.fuse != settings_.fuse) plan_.reset();
  settings_ = settings;
}

void Engine::set_outlets(Outlets outlets) {
  if (outlets == outlets_) return;
  deliver_all();  // Outputs in flight are matched to outlets by position.
  for (const auto& outlet : outlets_) {
    if (std::ranges::find(outlets, outlet) == outlets.end()) outlet->close();
  }
  outlets_ = std::move(outlets);
  plan_.reset();
}

void Engine::replan(const FrameFormat& input) {
  std::vector<OutputRequest> requests;
  requests.reserve(outlets_.size());
  for (const auto& outlet : outlets_) requests.push_back(outlet->request());
  plan_ = make_plan(settings_.chain, input, requests, settings_.fuse);
  for (const std::string& note : plan_->notes) {
    if (notes_told_.insert(note).second && notify_) notify_(note);
  }
}

void Engine::submit(Frame frame) {
  if (outlets_.empty()) return;
  window_.push(std::move(frame));
  submit_ready();
}

void Engine::end_input() {
  window_.end();
  if (!outlets_.empty()) submit_ready();
}

void Engine::submit_ready() {
  while (const FrameFormat* format = window_.next_format()) {
    if (!plan_ || plan_->input != *format) replan(*format);
    if (!window_.can_take(*plan_)) return;
    if (scheduler_.full()) deliver_oldest();
    Work work = window_.take(*plan_, backend_);
    for (std::size_t i = 0; i < outlets_.size(); ++i) {
      FramePool& pool = outlets_[i]->traits().on_device ? backend_.device_pool() : backend_.host_pool();
      work.outputs.push_back(pool.take_frame(plan_->outputs[i]));
    }
    scheduler_.submit(plan_, settings_.mode, std::move(work));
  }
}

void Engine::deliver_oldest() {
  const Clock::time_point start = Clock::now();
  std::vector<Frame> outputs = scheduler_.retire();
  const Clock::time_point retired = Clock::now();
  ++stats_.frames;
  stats_.latest = outputs[0].time;
  for (std::size_t i = 0; i < outputs.size(); ++i) outlets_[i]->push(std::move(outputs[i]));
  stats_.lane_wait += retired - start;
  stats_.sink_wait += Clock::now() - retired;
}

void Engine::deliver_finished() {
  while (scheduler_.full() || scheduler_.can_retire()) deliver_oldest();
}

void Engine::deliver_all() {
  while (!idle()) deliver_oldest();
}

PipelineStats Engine::stats() const {
  PipelineStats stats = stats_;
  stats.submits = scheduler_.stats();
  return stats;
}

}  // namespace reelay

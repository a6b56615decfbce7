#include "pipeline/engine.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"
#include "base/pause.hpp"
#include "filters/core/chain/step_files.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay {

Engine::Engine(Backend& backend, const Source& source, Settings settings, Notify notify)
    : backend_(backend),
      in_real_time_(source.runs_in_real_time()),
      settings_(std::move(settings)),
      notify_(std::move(notify)),
      sequencer_(backend, [this](const ChainInput& input) { return plan_for(input); },
                 {.span = source.span(),
                  .fits_to_first = true,
                  .may_look_ahead = source.overflow() == Overflow::block}),
      scheduler_(backend, settings_.lanes) {
  sequencer_.replan(settings_.pictures, settings_.slates);
}

void Engine::set_settings(const Settings& settings) {
  if (settings.lanes != settings_.lanes) {
    deliver_all();
    scheduler_.set_lanes(settings.lanes);
  }
  if (settings.chain != settings_.chain || settings.fuse != settings_.fuse ||
      settings.pictures != settings_.pictures || settings.slates != settings_.slates)
    sequencer_.replan(settings.pictures, settings.slates);
  settings_ = settings;
}

void Engine::set_outlets(Outlets outlets) {
  if (outlets == outlets_) return;
  deliver_all();  // Outputs in flight are matched to outlets by position.
  for (const auto& outlet : outlets_) {
    if (std::ranges::find(outlets, outlet) == outlets.end()) outlet->close();
  }
  outlets_ = std::move(outlets);
  sequencer_.replan(settings_.pictures, settings_.slates);
}

std::shared_ptr<const Plan> Engine::plan_for(const ChainInput& input) {
  for (const std::string& name : pictures_of(settings_.chain))
    REELAY_ASSERT(settings_.pictures.contains(name));
  std::vector<OutputRequest> requests;
  requests.reserve(outlets_.size());
  for (const auto& outlet : outlets_) requests.push_back(outlet->request());
  std::shared_ptr<const Plan> plan = make_plan(settings_.chain, input, requests, settings_.fuse);
  for (const std::string& note : plan->notes) {
    if (notes_told_.insert(note).second && notify_) notify_(note);
  }
  stats_.first_format = input.first;
  return plan;
}

void Engine::push(Frame frame) {
  if (outlets_.empty()) return;
  newest_ = {.time = frame.time, .trace = frame.trace, .paused = frame.paused};
  sequencer_.push(std::move(frame));
}

/// A change of rate makes frames in bursts. Each is due as long after its own time as the plan may have to
/// wait for later frames, counted from the source's newest.
Clock::duration Engine::time_until_due(const FrameTime& time) const {
  const Plan& plan = *sequencer_.plan();
  const double period = newest_.time.length();
  const double ahead = time.seconds() - newest_.time.seconds();
  if (!in_real_time_ || !plan.changes_rate() || newest_.paused || ahead > period) return {};
  double delay = plan.look_ahead() * period;
  for (const Segment& segment : plan.segments) {
    if (segment.cadence == Cadence::even) delay += std::min(period, 1 / segment.rate.value()) / 2;
  }
  return newest_.trace.read + from_seconds(ahead + delay) - Clock::now();
}

bool Engine::submit_next(const std::stop_token& stop) {
  const std::optional<FrameTime> time = outlets_.empty() ? std::nullopt : sequencer_.ready();
  if (!time) return false;
  if (time_until_due(*time) > Clock::duration::zero()) {
    deliver_all();
    pause_for(time_until_due(*time), stop);
  }
  if (scheduler_.full()) deliver_oldest();
  Work work = sequencer_.take(stop);
  for (std::size_t i = 0; i < outlets_.size(); ++i) {
    FramePool& pool = outlets_[i]->traits().on_device ? backend_.device_pool() : backend_.host_pool();
    work.outputs.push_back(pool.take_frame(work.plan->outputs[i]));
  }
  scheduler_.submit(std::move(work), settings_.mode);
  return true;
}

void Engine::deliver_oldest() {
  const Clock::time_point start = Clock::now();
  std::vector<Frame> outputs = scheduler_.retire();
  const Clock::time_point retired = Clock::now();
  if (!outputs.empty()) {
    ++stats_.frames;
    stats_.latest = outputs[0].time;
  }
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
  stats.sightings = scheduler_.sightings();
  return stats;
}

}  // namespace reelay

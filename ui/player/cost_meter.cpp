#include "ui/player/cost_meter.hpp"

#include <algorithm>
#include <ctime>

#include "base/thread_name.hpp"
#include "filters/core/chain/step_files.hpp"
#include "pipeline/bench/bench_runner.hpp"
#include "pipeline/one_frame.hpp"
#include "pipeline/plan/plan.hpp"
#include "pipeline/plan/planner.hpp"

namespace reelay::ui {
namespace {

using Cost = CostMeter::Cost;

Frame in_format(Backend& backend, Frame frame, const FrameFormat& format) {
  frame.joined.reset();
  frame.format.joined.reset();
  if (frame.format == format) return frame;
  if (frame.memory == Memory::pageable) frame = backend.copy(frame, backend.host_pool());
  const OutputRequest request{.choose_format = [&](const ChainOutput&) { return format; }};
  return filter_one_frame(backend, make_plan({}, frame.format, {request}), frame);
}

double thread_microseconds() {
  timespec time{};
  if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time) != 0)
    throw Error(Fault::runtime, "a thread has no clock here");
  return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
}

double time_of(const std::shared_ptr<Backend>& backend, const Step& step, const Frame& sample,
               const Pictures& pictures) {
  const bool on_gpu = backend->cuda_device().has_value();
  BenchRunner runner(backend, make_plan({step}, bench_input(sample.format, pictures)), {&sample, 1},
                     {.lanes = 1, .on_device = on_gpu, .timed = on_gpu, .pictures = pictures});
  if (on_gpu) return runner.run(Mode::graph, 20).device_us;
  runner.run(Mode::stream, 1);  // For what is done only once.
  constexpr int frames = 3;
  const double before = thread_microseconds();
  runner.run(Mode::stream, frames - 1);  // It runs one more to warm up.
  return (thread_microseconds() - before) / frames;
}

std::vector<Cost> measure_costs(const std::shared_ptr<Backend>& backend, const Settings& settings,
                                const Frame& frame, const std::vector<Cost>& known,
                                const std::stop_token& stop) {
  name_this_thread("reelay costs");
  std::vector<Cost> costs;
  Chain earlier;
  for (const Step& step : settings.chain) {
    if (stop.stop_requested()) break;
    Cost& cost = costs.emplace_back(step);
    try {
      cost.format = output_of(earlier, bench_input(frame.format, settings.pictures)).format;
      cost.format.joined.reset();
      const auto same = std::ranges::find_if(known, [&](const Cost& old) {
        return old.step == step && old.format == cost.format && pictures_of({step}).empty();
      });
      cost.microseconds =
          same != known.end()
              ? same->microseconds
              : time_of(backend, step, step.filter->join ? frame : in_format(*backend, frame, cost.format),
                        settings.pictures);
    } catch (const Error&) {
      cost.microseconds.reset();  // Its card then shows none, and the playing video tells of any fault.
    }
    earlier.push_back(step);
  }
  return costs;
}

}  // namespace

bool CostMeter::poll(bool may_measure) {
  const Clock::time_point now = Clock::now();
  if (const Subject& planned = player_.planned(); planned != subject_) {
    subject_ = planned;
    changed_ = now;
  }
  if (task_ && task_->done()) {
    costs_ = task_->take();
    measured_ = measuring_;
    task_.reset();
    return true;
  }
  if (task_ || !may_measure || !is_outdated() || now - changed_ < std::chrono::milliseconds(800))
    return false;
  const std::vector<Frame> frames = player_.transport().recent_frames();
  if (frames.empty() || !player_.awaited_models().empty()) return false;
  measuring_ = subject_;
  // On this one thread, the time that the playing video takes from it does not count.
  const auto backend = player_.backend()->cuda_device() ? player_.backend() : make_cpu_backend(1);
  task_.emplace([backend, settings = player_.settings(), frame = frames.back(),
                 known = costs_](const std::stop_token& stop) {
    return measure_costs(backend, settings, frame, known, stop);
  });
  return false;
}

}  // namespace reelay::ui

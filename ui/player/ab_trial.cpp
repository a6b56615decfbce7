#include "ui/player/ab_trial.hpp"

#include <algorithm>
#include <utility>

#include "pipeline/demo_picture.hpp"
#include "pipeline/plan/planner.hpp"

namespace reelay::ui {
namespace {

void add_round(std::vector<double>& rounds, double value) {
  constexpr std::size_t most_rounds = 100;
  if (rounds.size() == most_rounds) rounds.erase(rounds.begin());
  rounds.push_back(value);
}

}  // namespace

AbTrial::AbTrial(const std::shared_ptr<Backend>& backend, const Settings& settings,
                 const std::vector<Frame>& samples)
    : plan_(make_plan(settings.chain, bench_input(samples.at(0).format, settings.pictures), {{}},
                      settings.fuse)),
      plain_(backend, plan_, samples, {.lanes = settings.lanes, .pictures = settings.pictures}),
      timed_(backend, plan_, samples,
             {.lanes = settings.lanes, .timed = true, .pictures = settings.pictures}),
      on_device_(backend, plan_, samples,
                 {.lanes = settings.lanes, .on_device = true, .pictures = settings.pictures}),
      report_{.device = backend->description(),
              .chain = to_string(settings.chain),
              .input = samples[0].format,
              .lanes = settings.lanes,
              .fused = settings.fuse} {
  for (const Mode mode : both_modes) report_.digest[mode] = plain_.digest(mode);
  // Long enough to keep the lanes full, and short enough that both modes meet the same conditions.
  constexpr double block_us = 10'000;
  const int least_frames = 4 * settings.lanes;
  const double frame_us = plain_.run(Mode::graph, least_frames).frame_us;
  report_.frames_per_block = static_cast<int>(std::clamp<double>(block_us / frame_us, least_frames, 500));
  report_.submits = plain_.submits();
  report_.graph = plain_.graph();
}

void AbTrial::run_round() {
  const int frames = report_.frames_per_block;
  const std::array order = graph_first_ ? both_modes : std::array{Mode::stream, Mode::graph};
  graph_first_ = !graph_first_;
  for (const Mode mode : order) {
    const Trial trial = plain_.run(mode, frames);
    add_round(report_.submit[mode], trial.submit_us);
    add_round(report_.frame[mode], trial.frame_us);
    add_round(report_.latency[mode], median(trial.latencies_us));
    add_round(report_.latency_p99[mode], quantile(trial.latencies_us, 0.99));
  }
  for (const Mode mode : order) add_round(report_.gpu[mode], timed_.run(mode, frames / 2).device_us);
  add_round(report_.on_device_frame, on_device_.run(Mode::graph, frames / 2).frame_us);
}

Chain background_chain() { return parse_chain("background=blur"); }

Chain long_chain() {
  Chain chain;
  for (int i = 0; i < 6; ++i)
    for (Step& step : parse_chain("blur=1,sharpen=0.6")) chain.push_back(std::move(step));
  return chain;
}

std::vector<Frame> small_frames(FramePool& pool) {
  const DemoPicture picture({480, 270});
  return {picture.draw(0, pool), picture.draw(10, pool), picture.draw(20, pool)};
}

}  // namespace reelay::ui

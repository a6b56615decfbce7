#include "ui/model/ab_statistics.hpp"

#include <algorithm>
#include <cmath>

namespace reelay::ui {
namespace {

/// Whether so many wins would come by chance less than once in a hundred, for either side.
bool beyond_chance(std::size_t wins, std::size_t rounds) {
  constexpr double z_of_99_percent = 2.576;
  const auto n = static_cast<double>(rounds);
  return static_cast<double>(wins) - 0.5 - n / 2 > z_of_99_percent * std::sqrt(n) / 2;
}

}  // namespace

Comparison compare(const Series& series) {
  constexpr std::size_t least_rounds = 10;
  constexpr double least_speedup = 1.02;
  std::vector<double> ratios;
  for (std::size_t i = 0; i < std::min(series.graph.size(), series.stream.size()); ++i)
    if (series.graph[i] > 0) ratios.push_back(series.stream[i] / series.graph[i]);

  Comparison result{.median_us = {median(series.graph), median(series.stream)}};
  if (!ratios.empty()) result.speedup = median(ratios);
  if (ratios.size() < least_rounds) return result;

  const std::size_t graph_wins = std::ranges::count_if(ratios, [](double ratio) { return ratio > 1; });
  if (result.speedup >= least_speedup && beyond_chance(graph_wins, ratios.size())) {
    result.verdict = Comparison::Verdict::graph_faster;
  } else if (result.speedup <= 1 / least_speedup &&
             beyond_chance(ratios.size() - graph_wins, ratios.size())) {
    result.verdict = Comparison::Verdict::stream_faster;
  } else {
    result.verdict = Comparison::Verdict::within_noise;
  }
  return result;
}

double setup_us(const SubmitStats& submits) {
  return microseconds(submits.captures.time + submits.instantiations.time);
}

std::optional<std::int64_t> payback_frames(const AbReport& report) {
  const Comparison submit = compare(report.submit);
  const double saved_us = submit.median_us.stream - submit.median_us.graph;
  if (submit.verdict != Comparison::Verdict::graph_faster || saved_us <= 0) return std::nullopt;
  return static_cast<std::int64_t>(std::ceil(setup_us(report.submits) / saved_us));
}

Limit uncapped_limit(const AbReport& report, Mode mode) {
  const double frame_us = median(report.frame[mode]);
  // The thread that submits also collects the results, so it is never idle once submits take half its time.
  if (median(report.submit[mode]) >= 0.5 * frame_us) return Limit::launches;
  // The stages overlap, so the one that limits takes nearly all of a frame's time.
  return median(report.on_device_frame) >= 0.75 * frame_us ? Limit::kernels : Limit::bus;
}

Limit playing_limit(const Drops& recent, Limit uncapped) {
  constexpr std::int64_t hiccup = 2;
  const std::int64_t worst = std::max({recent.decoder, recent.pipeline, recent.display});
  if (worst <= hiccup) return Limit::source;
  if (worst == recent.decoder) return Limit::decoder;
  return worst == recent.pipeline ? uncapped : Limit::display;
}

const char* to_string(Limit limit) {
  constexpr std::array names{"source", "decoder", "display", "bus", "kernels", "launches"};
  return names.at(static_cast<std::size_t>(limit));
}

const char* to_string(Comparison::Verdict verdict) {
  constexpr std::array names{"too_early", "within_noise", "graph_faster", "stream_faster"};
  return names.at(static_cast<std::size_t>(verdict));
}

}  // namespace reelay::ui

#include "ui/model/ab_findings.hpp"

#include <fmt/core.h>

#include "ui/model/labels.hpp"

namespace reelay::ui {
namespace {

const char* explanation(Limit limit) {
  switch (limit) {
    case Limit::source: return "Nothing holds the video back: it plays at its own rate.";
    case Limit::decoder: return "The decoder does not deliver frames in time.";
    case Limit::display: return "The window is drawn less often than frames come.";
    case Limit::bus: return "The copies to and from the GPU take longest, and hide what a graph saves.";
    case Limit::kernels: return "The filters keep the GPU busy, however they are launched.";
    case Limit::launches: return "The GPU waits for the CPU to submit work.";
  }
  return "";
}

Finding pixels_finding(const AbReport& report) {
  if (report.digest.graph == report.digest.stream)
    return {"Equal pixels",
            fmt::format("Both modes give the same bits, with the digest {:016x}.", report.digest.graph)};
  return {"The pixels differ",
          fmt::format("Graph gives {:016x} and stream {:016x}. This is a fault.", report.digest.graph,
                      report.digest.stream),
          true};
}

Finding payback_finding(const AbReport& report) {
  const std::optional<std::int64_t> frames = payback_frames(report);
  return {frames ? fmt::format("Pays back in {} frames", count_label(static_cast<double>(*frames)))
                 : "Set-up cost",
          fmt::format("Capture took {} and instantiation {}, once, for {} {}.",
                      duration_label(microseconds(report.submits.captures.time)),
                      duration_label(microseconds(report.submits.instantiations.time)), report.lanes,
                      report.lanes == 1 ? "lane" : "lanes")};
}

Finding uncapped_finding(const AbReport& report) {
  const Limit graph = uncapped_limit(report, Mode::graph);
  const Limit stream = uncapped_limit(report, Mode::stream);
  if (graph == stream) return {fmt::format("Uncapped limit: {}", to_string(graph)), explanation(graph)};
  return {fmt::format("Stream's limit: {}", to_string(stream)),
          fmt::format("{} With a graph, the limit is the {}.", explanation(stream), to_string(graph))};
}

}  // namespace

std::string verdict_text(const Comparison& comparison) {
  using Verdict = Comparison::Verdict;
  if (comparison.verdict == Verdict::too_early) return "Too few rounds to tell";
  if (comparison.verdict == Verdict::within_noise) return "Within the noise";
  const bool graph = comparison.verdict == Verdict::graph_faster;
  // Of the medians, so that it agrees with the figures beside it.
  const double ratio = comparison.median_us.stream / comparison.median_us.graph;
  const double factor = graph ? ratio : 1 / ratio;
  const char* winner = graph ? "Graph" : "Stream";
  if (factor < 1.01) return fmt::format("{} wins most rounds", winner);
  if (factor < 1.5) return fmt::format("{} is {:.0f}% faster", winner, 100 * (factor - 1));
  return fmt::format("{} is {:.1f}× as fast", winner, factor);
}

std::string why_of(const AbReport& report) {
  const Comparison rate = compare(report.frame);
  if (rate.verdict == Comparison::Verdict::too_early)
    return "Too few rounds to tell whether a graph helps here.";
  const int kernels = count_kernels(report.graph);
  const std::string launching =
      fmt::format("launching {} {} takes the CPU {}", kernels, kernels == 1 ? "kernel" : "kernels",
                  duration_label(median(report.submit.stream)));
  constexpr double plain_gain = 1.1;  // The GPU also waits between launches where they are not the limit.
  if (rate.verdict == Comparison::Verdict::graph_faster &&
      (rate.speedup >= plain_gain || uncapped_limit(report, Mode::stream) == Limit::launches)) {
    return fmt::format(
        "A graph helps here because {} a frame, which keeps the GPU waiting, and a graph does it in {}; with "
        "two kernels on large frames there is no such wait to save.",
        launching, duration_label(median(report.submit.graph)));
  }
  return fmt::format(
      "A graph saves little here because {} of a frame's {}; it helps where many small kernels, as in a "
      "background blur, keep the GPU waiting for their launches.",
      launching, duration_label(rate.median_us.stream));
}

std::vector<Finding> ab_findings(const AbReport& report, Mode playing, bool paused, const Drops& recent) {
  const Limit now = playing_limit(recent, uncapped_limit(report, playing));
  return {pixels_finding(report), payback_finding(report), uncapped_finding(report),
          paused ? Finding{"Playing limit", "The video is paused."}
                 : Finding{fmt::format("Playing limit: {}", to_string(now)), explanation(now)}};
}

}  // namespace reelay::ui

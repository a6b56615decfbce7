#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "ui/model/ab_findings.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/ab_parts.hpp"
#include "ui/widgets/controls.hpp"

namespace reelay::ui {
namespace {

struct Metric {
  std::string_view title;
  std::string_view tip;
  Series AbReport::* series;
  Series AbReport::* tail = nullptr;  ///< Shown beside the median.
  bool as_rate = false;

  double shown(double microseconds) const { return as_rate ? 1e6 / microseconds : microseconds; }
  std::string label(double value) const {
    return as_rate ? count_label(value) + " fps" : duration_label(value);
  }
};

constexpr std::array<Metric, metric_count> metrics{{
    {"CPU time to submit", "What one frame costs the thread that feeds the GPU.", &AbReport::submit},
    {"GPU time", "From a frame's upload to the end of its download, by events on the GPU.", &AbReport::gpu},
    {"Latency", "From submitting a frame to having it back, with every lane busy: the median, and p99.",
     &AbReport::latency, &AbReport::latency_p99},
    {"Uncapped frame rate",
     "Without pacing, from pinned memory to pinned memory: upload and download included.", &AbReport::frame,
     nullptr, true},
}};

/// One point for each round. The scale starts at zero, so that a small difference looks small.
void draw_rounds(const Box& plot, const Metric& metric, const Series& series) {
  PerMode<std::vector<double>> values;
  double top = 0;
  for (const Mode mode : both_modes) {
    for (const double time : series[mode]) values[mode].push_back(metric.shown(time));
    top = std::max(top, 1.2 * quantile(values[mode], 0.9));
  }
  fill(Box(plot).cut_bottom(1), palette::raised);
  if (series.graph.size() < 2 || top <= 0) return;
  for (const Mode mode : {Mode::stream, Mode::graph}) {
    std::vector<Vec> points;
    for (const double value : values[mode]) {
      const float across = static_cast<float>(points.size()) / static_cast<float>(values[mode].size() - 1);
      const auto up = static_cast<float>(std::min(value / top, 1.0));
      points.push_back({plot.min.x + across * plot.width(), plot.max.y - up * plot.height()});
    }
    polyline(points, palette::of(mode), 1.5F * dp(2) / 2);
  }
}

}  // namespace

Box draw_ab_card(const Box& box, std::string_view title, std::string_view remark) {
  fill(box, palette::panel, 8_dp);
  Box body = box.inset(14_dp, 10_dp);
  Box header = body.cut_top(20_dp, 6_dp);
  flow_text(header, title, {Font::strong}, 10_dp);
  if (text_width(remark, Font::small) <= header.width())
    draw_text(header, remark, {Font::small, palette::muted, Align::right});
  return body;
}

void draw_metric_card(const Box& box, const AbReport& report, int index) {
  const Metric& metric = metrics.at(index);
  const Series& series = report.*metric.series;
  const Comparison comparison = compare(series);
  Box body = draw_ab_card(box, metric.title, metric.tail != nullptr ? "median, p99" : "");
  tip_over(box, metric.tip);

  for (const Mode mode : both_modes) {
    Box row = body.cut_top(26_dp);
    draw_text(row.cut_left(text_width("stream", Font::small) + 4_dp), to_string(mode),
              {Font::small, palette::of(mode)});
    if (metric.tail != nullptr) {
      draw_text(row.cut_right(56_dp), duration_label(median((report.*metric.tail)[mode])),
                {Font::small, palette::muted, Align::right});
    }
    draw_text(row, metric.label(metric.shown(comparison.median_us[mode])),
              {Font::title, palette::text, Align::right});
  }

  Color ink = palette::muted;
  if (comparison.verdict == Comparison::Verdict::graph_faster) ink = palette::of(Mode::graph);
  if (comparison.verdict == Comparison::Verdict::stream_faster) ink = palette::of(Mode::stream);
  const Box verdict = body.cut_bottom(24_dp, 8_dp);
  fill(verdict, with_alpha(ink, 28), 6_dp);
  draw_text(verdict, verdict_text(comparison), {Font::small, ink, Align::center});
  body.cut_top(6_dp);
  draw_rounds(body, metric, series);
}

}  // namespace reelay::ui

#include "pipeline/bench/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "base/text.hpp"
#include "pipeline/bench/tables.hpp"

namespace reelay {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Reelay benchmark</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 60em; margin: 2em auto; padding: 0 1em }
h2 { margin: 2em 0 0 }
code, h2 { overflow-wrap: anywhere }
svg { max-width: 100%; height: auto }
table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums }
th, td { padding: .15em .7em; text-align: right; border-bottom: 1px solid #ddd; white-space: nowrap }
</style>
<h1>Reelay benchmark</h1>
)";

std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : printable(text)) {
    html += std::string_view("<>&\"'").find(letter) == std::string_view::npos
                ? std::string(1, letter)
                : fmt::format("&#{};", int{letter});
  }
  return html;
}

struct Bar {
  std::string group;  ///< Only on a group's first bar.
  std::string_view name;
  std::string_view color;
  Timing timing;
};

std::vector<Bar> bars_of(const WorkloadResult& workload) {
  std::vector<Bar> bars;
  for (const ModeRace& race : workload.races) {
    const std::size_t first = bars.size();
    if (race.graph) bars.push_back({"", "graph", "#0072b2", *race.graph});
    if (race.stream) bars.push_back({"", "stream", "#e69f00", *race.stream});
    if (race.copies) bars.push_back({"", "copies alone", "#aaa", *race.copies});
    bars[first].group = fmt::format("{}, {} lane{}, {}", race.on_device ? "device" : "host", race.lanes,
                                    race.lanes == 1 ? "" : "s", race.fused ? "fused" : "unfused");
  }
  if (!bars.empty()) return bars;  // Beside the CPU's, the GPU's bars would be too short to compare.
  for (const CpuRun& run : workload.cpu_runs)
    bars.push_back({run.fused ? "fused" : "unfused", "CPU", "#009e73", run.timing});
  return bars;
}

/// Horizontal bars from zero, each with a line between its quartiles.
std::string plot(const WorkloadResult& workload) {
  constexpr int left = 190;
  constexpr int length = 420;
  constexpr int row = 16;
  const std::vector<Bar> bars = bars_of(workload);
  const double scale =
      length / std::ranges::max(bars, {}, [](const Bar& bar) { return bar.timing.high; }).timing.high;
  std::string shapes = fmt::format(R"(<text x="8" y="20" font-weight="bold">{}: µs per frame</text>)",
                                   escaped(title_of(workload)));
  int y = 24;
  for (const Bar& bar : bars) {
    if (!bar.group.empty()) {
      y += row / 2;
      shapes +=
          fmt::format(R"(<text x="{}" y="{}" text-anchor="end">{}</text>)", left - 8, y + 12, bar.group);
    }
    const Timing& time = bar.timing;
    shapes += fmt::format(
        R"(<rect x="{}" y="{}" width="{:.1f}" height="14" fill="{}"/><path d="M{:.1f} {}H{:.1f}" stroke="#222"/><text x="{:.1f}" y="{}">{:.1f} {}</text>)"
        "\n",
        left, y, time.median * scale, bar.color, left + time.low * scale, y + 7, left + time.high * scale,
        left + time.high * scale + 6, y + 12, time.median, bar.name);
    y += row;
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="13" fill="#222">)"
      R"(<rect width="100%" height="100%" fill="#fff"/>{2}</svg>)",
      left + length + 150, y + 8, shapes);
}

std::string html_table(const Table& table) {
  std::string html = "<table>\n";
  for (const auto& row : table) {
    html += "<tr>";
    for (const std::string& cell : row)
      html += fmt::format("<{0}>{1}</{0}>", &row == &table.front() ? "th" : "td", escaped(cell));
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

}  // namespace

std::string to_html(const BenchResults& results) {
  std::string html(page_head);
  for (const std::string& line : method_lines(results)) html += fmt::format("<p>{}</p>\n", escaped(line));
  for (const WorkloadResult& workload : results.workloads) {
    html += fmt::format("<h2>{}</h2>\n<p><code>{}</code></p>\n{}\n", escaped(title_of(workload)),
                        escaped(workload.chain), plot(workload));
    for (const Table& table : tables_of(workload)) html += html_table(table);
  }
  return html + "</html>\n";
}

}  // namespace reelay

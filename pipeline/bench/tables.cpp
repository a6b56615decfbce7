#include "pipeline/bench/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace reelay {
namespace {

std::string time_cell(const std::optional<Timing>& timing) {
  if (!timing) return "-";
  return fmt::format("{:.1f} +-{:.0f}%", timing->median, 50 * (timing->high - timing->low) / timing->median);
}

std::string submit_cell(const std::optional<Timing>& timing) {
  return timing ? fmt::format("{:.1f}", timing->submit) : "-";
}

std::string fusion_cell(bool fused) { return fused ? "on" : "off"; }

Table race_table(const WorkloadResult& workload) {
  Table table{
      {"memory", "lanes", "fuse", "kernels", "graph", "stream", "copies", "submit graph/stream", "verdict"}};
  for (const ModeRace& race : workload.races) {
    table.push_back({race.on_device ? "device" : "host", std::to_string(race.lanes), fusion_cell(race.fused),
                     std::to_string(race.kernels), time_cell(race.graph), time_cell(race.stream),
                     time_cell(race.copies), submit_cell(race.graph) + " / " + submit_cell(race.stream),
                     verdict(race)});
  }
  return table;
}

Table cost_table(const WorkloadResult& workload) {
  Table table{{"each graph", "fuse", "capture", "instantiate", "update", "memory"}};
  for (const GraphCost& cost : workload.graph_costs) {
    table.push_back({"", fusion_cell(cost.fused), fmt::format("{:.0f}", cost.capture_us),
                     fmt::format("{:.0f}", cost.instantiate_us), fmt::format("{:.0f}", cost.update_us),
                     cost.bytes == 0 ? "too little to measure" : fmt::format("{} KiB", cost.bytes / 1024)});
  }
  return table;
}

Table cpu_table(const WorkloadResult& workload) {
  Table table{{"on the CPU", "fuse", "time", "frames/s", "pixels"}};
  for (const CpuRun& run : workload.cpu_runs) {
    const auto race = std::ranges::find(workload.races, run.fused, &ModeRace::fused);
    std::string pixels = fmt::format("{:016x}", run.timing.digest.value_or(0));
    if (race != workload.races.end()) {
      pixels += (race->graph ? race->graph : race->stream)->digest == run.timing.digest
                    ? ", as on the GPU"
                    : ", not the GPU's bits";
    }
    table.push_back({"", fusion_cell(run.fused), time_cell(run.timing),
                     fmt::format("{:.0f}", 1e6 / run.timing.median), pixels});
  }
  return table;
}

std::string aligned(const Table& table) {
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& row : table) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const auto& row : table) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      text += fmt::format("  {:>{}}", row[column], widths[column]);
    text += fmt::format("  {}\n", row.back());
  }
  return text;
}

}  // namespace

std::vector<std::string> method_lines(const BenchResults& results) {
  std::vector<std::string> lines{
      fmt::format("GPU: {}. CPU: {}.", results.gpu.value_or("none in use, so graphs cannot be measured"),
                  results.cpu),
      fmt::format("Times are microseconds per frame: the median of {} blocks, with half the distance between "
                  "the quartiles.",
                  results.repeats)};
  if (!results.gpu) return lines;
  lines.emplace_back(
      "Host frames are uploaded and downloaded, and 'copies' is those two copies alone; device frames stay "
      "on the GPU.");
  lines.emplace_back(std::ranges::all_of(results.workloads, &WorkloadResult::digests_agree)
                         ? "Graph and stream mode gave the same pixels in every case."
                         : "WARNING: graph and stream mode gave different pixels.");
  return lines;
}

std::string title_of(const WorkloadResult& workload) {
  return fmt::format("{} {}, {}", to_string(workload.format.size), to_string(workload.format.pixels),
                     workload.name);
}

std::vector<Table> tables_of(const WorkloadResult& workload) {
  if (workload.races.empty()) return {cpu_table(workload)};
  return {race_table(workload), cost_table(workload), cpu_table(workload)};
}

std::string to_text(const BenchResults& results) {
  std::string text;
  for (const WorkloadResult& workload : results.workloads) {
    text += title_of(workload) + "\n";
    for (const Table& table : tables_of(workload)) text += aligned(table) + "\n";
  }
  for (const std::string& line : method_lines(results)) text += line + "\n";
  return text;
}

}  // namespace reelay

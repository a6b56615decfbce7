#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/url_secrets.hpp"
#include "ui/model/ab_statistics.hpp"

namespace reelay::ui {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson series_json(const Series& series) {
  const Comparison comparison = compare(series);
  return {{"graph", comparison.median_us.graph},
          {"stream", comparison.median_us.stream},
          {"speedup", comparison.speedup},
          {"verdict", to_string(comparison.verdict)},
          {"rounds", {{"graph", series.graph}, {"stream", series.stream}}}};
}

OrderedJson nodes_json(const GraphOutline& graph) {
  OrderedJson nodes = OrderedJson::array();
  for (const GraphNode& node : graph) {
    nodes.push_back({{"kind", to_string(node.kind)}, {"label", node.label}, {"after", node.after}});
  }
  return nodes;
}

}  // namespace

std::string to_json(const AbReport& report) {
  OrderedJson json{{"device", report.device},
                   {"input", to_string(report.input)},
                   {"chain", with_urls_masked(report.chain)},
                   {"lanes", report.lanes},
                   {"fuse", report.fused},
                   {"rounds", report.rounds()},
                   {"frames_per_block", report.frames_per_block},
                   {"submit_us", series_json(report.submit)},
                   {"gpu_us", series_json(report.gpu)},
                   {"latency_us", series_json(report.latency)},
                   {"latency_p99_us", series_json(report.latency_p99)},
                   {"frame_us", series_json(report.frame)},
                   {"equal_pixels", report.digest.graph == report.digest.stream},
                   {"capture_us", microseconds(report.submits.captures.time)},
                   {"instantiation_us", microseconds(report.submits.instantiations.time)},
                   {"payback_frames", nullptr}};
  if (const auto frames = payback_frames(report)) json["payback_frames"] = *frames;
  for (const Mode mode : both_modes) {
    json["uncapped_fps"][to_string(mode)] = uncapped_rate(report, mode);
    json["limit"][to_string(mode)] = to_string(uncapped_limit(report, mode));
    json["digest"][to_string(mode)] = fmt::format("{:016x}", report.digest[mode]);
  }
  json["nodes"] = nodes_json(report.graph);
  return json.dump(2, ' ', true, OrderedJson::error_handler_t::replace) + "\n";
}

}  // namespace reelay::ui

#include "pipeline/bench/results.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

namespace reelay {

bool WorkloadResult::digests_agree() const {
  std::array<std::set<std::optional<std::uint64_t>>, 2> seen;
  for (const ModeRace& race : races) {
    for (const auto& timing : {race.graph, race.stream}) {
      if (timing) seen.at(race.fused ? 1 : 0).insert(timing->digest);
    }
  }
  return seen[0].size() <= 1 && seen[1].size() <= 1;
}

std::string verdict(const ModeRace& race) {
  if (!race.graph || !race.stream) return "";
  const bool graph_wins = race.graph->median < race.stream->median;
  const Timing& faster = graph_wins ? *race.graph : *race.stream;
  const Timing& slower = graph_wins ? *race.stream : *race.graph;
  const double gain = slower.median / faster.median;
  if (gain < 1.03 || faster.high >= slower.low) return "no difference";
  return fmt::format("{} {:.2f}x faster", graph_wins ? "graph" : "stream", gain);
}

}  // namespace reelay

#pragma once

#include <string>
#include <vector>

#include "ui/model/ab_statistics.hpp"

/// What the A/B view's figures mean, in plain words.
namespace reelay::ui {

struct Finding {
  std::string title;
  std::string text;
  bool alarming = false;
};

/// "Graph is 3.5× as fast", "Within the noise".
std::string verdict_text(const Comparison& comparison);

/// One sentence on why a graph helps this chain, or does not.
std::string why_of(const AbReport& report);

/// Whether the pixels are equal, when the set-up pays back, and what limits the uncapped and the playing
/// rate.
std::vector<Finding> ab_findings(const AbReport& report, Mode playing, bool paused, const Drops& recent);

}  // namespace reelay::ui

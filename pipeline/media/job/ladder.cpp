#include "pipeline/media/job/ladder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace reelay {

std::vector<std::string> ladder_outputs(const std::string& output, std::span<const int> heights) {
  if (heights.empty()) return {output};
  const std::string extension = std::filesystem::path(output).extension();
  const std::string stem = output.substr(0, output.size() - extension.size());
  std::vector<std::string> names;
  for (const int height : heights) names.push_back(fmt::format("{}-{}p{}", stem, height, extension));
  return names;
}

std::vector<OutputName> ladder_outputs(const OutputName& output, std::span<const int> heights) {
  if (heights.empty()) return {output};
  const std::vector<std::string> names = ladder_outputs(output.text(), heights);
  return {names.begin(), names.end()};
}

std::int64_t rung_bitrate(std::int64_t bitrate, int height, std::span<const int> heights) {
  // For a like quality the rate goes with about the area to the power of 0.75.
  const double share = std::pow(static_cast<double>(height) / std::ranges::max(heights), 1.5);
  constexpr std::int64_t least = 1000;  // Encoders count in kilobits, and take 0 for no limit.
  return std::max<std::int64_t>(std::llround(static_cast<double>(bitrate) * share), least);
}

Chain rung_filters(int height) { return parse_chain(fmt::format("resize=x{}", height)); }

}  // namespace reelay

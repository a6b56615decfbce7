#include "pipeline/media/job/ladder.hpp"

#include <fmt/core.h>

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

Chain rung_filters(int height) { return parse_chain(fmt::format("resize=x{}", height)); }

}  // namespace reelay

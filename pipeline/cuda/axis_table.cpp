#include "pipeline/cuda/axis_table.hpp"

#include <string_view>
#include <unordered_map>

namespace reelay::cuda {

static_assert(AxisWeights::group == patch_side);

void describe_axis(const AxisWeights& axis, float scale, AxisTable& table, TableBlock& tables) {
  std::vector<TapRange> windows;
  std::vector<float> weights;
  // A window's middle tells it from the others, at a fraction of the cost.
  const auto hash = [](std::string_view bytes) {
    return std::hash<std::string_view>()(bytes.substr(bytes.size() / 2, sizeof(float4)));
  };
  std::unordered_map<std::string_view, int, decltype(hash)> places(axis.first.size());
  windows.reserve(axis.first.size());
  const std::size_t length = std::size_t{AxisWeights::group} * axis.span;
  for (const int first : axis.first) {
    const std::span window(axis.window(static_cast<int>(windows.size())), length);
    const std::string_view bytes(reinterpret_cast<const char*>(window.data()), window.size_bytes());
    const auto [place, is_new] = places.try_emplace(bytes, weights.size() / AxisWeights::group);
    if (is_new) weights.insert(weights.end(), window.begin(), window.end());
    windows.push_back({first, place->second});
  }
  for (float& weight : weights) weight *= scale;
  table.span = axis.span;
  table.steady = axis.steady_groups;
  for (float& weight : table.steady.weights) weight *= scale;
  tables.add(table.windows, std::span<const TapRange>(windows));
  tables.add(table.weights, std::span<const float>(weights));
}

}  // namespace reelay::cuda

#include "pipeline/cuda/axis_table.hpp"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <unordered_map>

namespace reelay::cuda {
namespace {

static_assert(AxisWeights::group == patch_side);

/// Those around the middle one.
SteadyGroups steady_groups(const AxisWeights& axis, SteadyShape shape) {
  const int groups = static_cast<int>(axis.first.size());
  const int middle = groups / 2;
  SteadyGroups steady{
      .first = middle + 1, .origin = axis.first[middle] - middle * shape.step, .step = shape.step};
  std::vector<float> window(std::size_t{patch_side} * axis.span);
  for (int i = 0; i < std::ssize(window); ++i) {
    const int output = i % patch_side;
    if (!shape.counts(output, i / patch_side)) continue;
    float& weight = steady.weights[shape.place(output, i / patch_side)];
    if (output < shape.phases()) weight = axis.window(middle)[i];
    window[i] = weight;
  }
  const auto fits = [&](int group) {
    return group >= 0 && group < groups && axis.first[group] == steady.origin + group * shape.step &&
           std::equal(window.begin(), window.end(), axis.window(group));
  };
  while (fits(steady.first - 1)) --steady.first;
  while (fits(steady.first + steady.count)) ++steady.count;
  return steady;
}

}  // namespace

void describe_axis(const AxisWeights& axis, float scale, AxisTable& table, TableBlock& tables) {
  std::vector<TapRange> windows;
  std::vector<float> weights;
  std::unordered_map<std::string_view, int> places;
  const std::size_t length = std::size_t{AxisWeights::group} * axis.span;
  for (const int first : axis.first) {
    const std::span window(axis.window(static_cast<int>(windows.size())), length);
    const std::string_view bytes(reinterpret_cast<const char*>(window.data()), window.size_bytes());
    const auto [place, is_new] = places.try_emplace(bytes, weights.size() / AxisWeights::group);
    if (is_new)
      std::ranges::transform(window, std::back_inserter(weights),
                             [&](float weight) { return weight * scale; });
    windows.push_back({first, place->second});
  }
  table.span = axis.span;
  for (const SteadyShape shape : {SteadyShape{6}, SteadyShape{8}}) {
    if (axis.span == shape.span()) table.steady = steady_groups(axis, shape);
  }
  for (float& weight : table.steady.weights) weight *= scale;
  tables.add(table.windows, std::span<const TapRange>(windows));
  tables.add(table.weights, std::span<const float>(weights));
}

}  // namespace reelay::cuda

#include "filters/core/passes/axis_weights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "filters/core/picture/geometry.hpp"

namespace reelay {
namespace {

/// The weights of one output, on consecutive inputs.
struct Taps {
  int first = 0;
  std::vector<double> weights;

  int end() const { return first + static_cast<int>(weights.size()); }

  void add(int input, double weight) {
    if (std::abs(weight) < 1e-12) return;
    if (weights.empty()) first = input;
    if (input < first) {
      weights.insert(weights.begin(), first - input, 0);
      first = input;
    }
    if (input >= end()) weights.resize(input - first + 1);
    weights[input - first] += weight;
  }
};

template <class Visit>
void for_each_tap(const AxisWeights& axis, int output, Visit visit) {
  const int group_index = output / AxisWeights::group;
  const float* weight = axis.window(group_index) + output % AxisWeights::group;
  for (int tap = 0; tap < axis.span; ++tap, weight += AxisWeights::group) {
    if (*weight != 0) visit(axis.first[group_index] + tap, *weight);
  }
}

AxisWeights::Stairs stairs_of(const AxisWeights& axis) {
  constexpr int group = AxisWeights::group;
  const auto groups_before = [&](int input) {
    return static_cast<int>(std::ranges::lower_bound(axis.first, input) - axis.first.begin());
  };
  AxisWeights::Stairs stairs{groups_before(1), groups_before(axis.input_size - axis.span)};
  auto& [first_group, end_group, begins, ends] = stairs;
  begins.fill(axis.span);
  for (int output = first_group * group; output < end_group * group; ++output) {
    for_each_tap(axis, output, [&](int input, float) {
      const int tap = input - axis.first[output / group];
      stairs.begins[output % group] = std::min(stairs.begins[output % group], tap);
      stairs.ends[output % group] = std::max(stairs.ends[output % group], tap + 1);
    });
  }
  for (int i = group - 2; i >= 0; --i) begins[i] = std::min(begins[i], begins[i + 1]);
  for (int i = 0; i < group; ++i) ends[i] = std::max(ends[i], i == 0 ? begins.back() : ends[i - 1]);
  return stairs;
}

/// Those around the middle one.
SteadyGroups steady_groups_of(const AxisWeights& axis, SteadyShape shape) {
  const int groups = static_cast<int>(axis.first.size());
  const int middle = groups / 2;
  SteadyGroups steady{
      .first = middle + 1, .origin = axis.first[middle] - middle * shape.step, .step = shape.step};
  std::vector<float> window(std::size_t{AxisWeights::group} * axis.span);
  for (int i = 0; i < std::ssize(window); ++i) {
    const int output = i % AxisWeights::group;
    if (!shape.counts(output, i / AxisWeights::group)) continue;
    float& weight = steady.weights[shape.place(output, i / AxisWeights::group)];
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

void add_four_taps(AxisWeights& axis, const std::vector<Taps>& outputs) {
  const auto is_long = [](const Taps& taps) { return taps.weights.size() > 4; };
  if (axis.input_size < 4 || axis.output_size < 2 || std::ranges::any_of(outputs, is_long)) return;
  std::vector<AxisWeights::FourTaps>& all = axis.four_taps;
  for (int output = 0; output < axis.output_size; ++output) {
    auto& taps =
        all.emplace_back(AxisWeights::FourTaps{std::min(outputs[output].first, axis.input_size - 4)});
    for_each_tap(axis, output, [&](int input, float weight) { taps.weights[input - taps.first] = weight; });
  }
  const int middle = axis.output_size / 2;
  auto& [begin, end, step] =
      axis.even_outputs = {middle, middle + 1, all[middle].first - all[middle - 1].first};
  const auto continues = [&](int output) {
    return all[output].weights == all[middle].weights &&
           all[output].first == all[middle].first + (output - middle) * axis.even_outputs.step;
  };
  while (begin > 0 && continues(begin - 1)) --begin;
  while (end < axis.output_size && continues(end)) ++end;
}

AxisWeights grouped(int input_size, const std::vector<Taps>& outputs) {
  constexpr int group = AxisWeights::group;
  AxisWeights axis{.input_size = input_size, .output_size = static_cast<int>(outputs.size())};
  axis.first.resize(ceil_div(axis.output_size, group));
  int lowest = input_size;
  for (int output = axis.output_size - 1; output >= 0; --output) {
    lowest = std::min(lowest, outputs[output].first);
    axis.first[output / group] = lowest;
  }
  for (int output = 0; output < axis.output_size; ++output) {
    axis.span = std::max(axis.span, outputs[output].end() - axis.first[output / group]);
  }
  for (int& first : axis.first) first = std::min(first, input_size - axis.span);

  axis.weights.resize(axis.first.size() * axis.span * group);
  for (int output = 0; output < axis.output_size; ++output) {
    const Taps& taps = outputs[output];
    const double total = std::accumulate(taps.weights.begin(), taps.weights.end(), 0.0);
    std::size_t tap =
        static_cast<std::size_t>(output / group) * axis.span + taps.first - axis.first[output / group];
    for (const double weight : taps.weights) {
      axis.weights[tap++ * group + output % group] = static_cast<float>(weight / total);
    }
  }
  axis.stairs = stairs_of(axis);
  for (const SteadyShape shape : {SteadyShape{6}, SteadyShape{8}}) {
    if (axis.span == shape.span()) axis.steady_groups = steady_groups_of(axis, shape);
  }
  add_four_taps(axis, outputs);
  return axis;
}

}  // namespace

bool AxisWeights::is_identity() const {
  bool identity = input_size == output_size;
  for (int output = 0; identity && output < output_size; ++output) {
    for_each_tap(*this, output, [&](int input, float) { identity = identity && input == output; });
  }
  return identity;
}

bool AxisWeights::overshoots() const {
  return std::ranges::any_of(weights, [](float weight) { return weight < 0; });
}

AxisMap map_axis(SampleGrid from, SampleGrid to, double ratio, double origin) {
  return {.input_size = from.count,
          .output_size = to.count,
          .scale = to.step * ratio / from.step,
          .offset = ((to.offset + 0.5) * ratio + origin - 0.5 - from.offset) / from.step};
}

AxisWeights sample_kernel(const AxisMap& map, double reach, const std::function<double(double)>& kernel) {
  std::vector<Taps> outputs(map.output_size);
  for (int output = 0; output < map.output_size; ++output) {
    const double centre = output * map.scale + map.offset;
    for (auto input = static_cast<int>(std::ceil(centre - reach)); input <= centre + reach; ++input) {
      outputs[output].add(mirror(input, map.input_size), kernel(std::abs(input - centre)));
    }
  }
  return grouped(map.input_size, outputs);
}

AxisWeights nearest_weights(const AxisMap& map) {
  constexpr double tie_break =
      1e-9;  // A centre midway between two inputs takes the later, however it was rounded.
  std::vector<Taps> outputs(map.output_size);
  for (int output = 0; output < map.output_size; ++output) {
    const auto input = static_cast<int>(std::floor(output * map.scale + map.offset + 0.5 + tie_break));
    outputs[output].add(mirror(input, map.input_size), 1);
  }
  return grouped(map.input_size, outputs);
}

AxisWeights convolution_weights(int size, std::span<const float> half_kernel) {
  return sample_kernel({size, size}, static_cast<double>(half_kernel.size() - 1),
                       [&](double distance) { return half_kernel[static_cast<std::size_t>(distance)]; });
}

AxisWeights compose(const AxisWeights& earlier, const AxisWeights& later) {
  std::vector<Taps> outputs(later.output_size);
  for (int output = 0; output < later.output_size; ++output) {
    for_each_tap(later, output, [&](int between, double outer) {
      for_each_tap(earlier, between,
                   [&](int input, double inner) { outputs[output].add(input, outer * inner); });
    });
  }
  return grouped(earlier.input_size, outputs);
}

}  // namespace reelay

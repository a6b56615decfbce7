#include "filters/blur/gaussian.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace reelay {
namespace {

constexpr double widest_true_sigma = 8;
/// A Gaussian is as good as band-limited when its sigma is 0.7 sample spacings; half of the blur gives 1.
constexpr double alias_free_sigma = 0.7;
constexpr double steepest_shrink = 4;

double bell(double distance, double sigma) {
  return std::exp(-0.5 * (distance / sigma) * (distance / sigma));
}

std::vector<float> half_kernel(double sigma, int depth) {
  std::vector<double> weights(static_cast<std::size_t>(std::ceil(sigma * (depth > 8 ? 4 : 3))) + 1);
  for (std::size_t tap = 0; tap < weights.size(); ++tap) weights[tap] = bell(static_cast<double>(tap), sigma);
  const double total = 2 * std::accumulate(weights.begin(), weights.end(), 0.0) - weights[0];
  std::vector<float> kernel;
  kernel.reserve(weights.size());
  // Subnormal numbers would slow a CPU down.
  for (const double weight : weights)
    kernel.push_back(weight < 1e-12 ? 0 : static_cast<float>(weight / total));
  return kernel;
}

double coarsest_spacing(double sigma) { return sigma / (2 * alias_free_sigma); }

/// The tables for one axis: `shrinks` of them down to the coarsest grid, and one back.
std::vector<AxisWeights> cascade(int size, double sigma, int shrinks) {
  std::vector<AxisWeights> tables;
  int count = size;
  double reached = 0;  // The blur so far, in pixels. Variances add up.
  const auto go_to = [&](int next_count, double next_sigma) {
    const double width = std::sqrt(next_sigma * next_sigma - reached * reached) * count / size;
    const AxisMap map = map_axis({count}, {next_count}, static_cast<double>(count) / next_count);
    tables.push_back(sample_kernel(map, 3.5 * width, [&](double distance) { return bell(distance, width); }));
    count = next_count;
    reached = next_sigma;
  };
  for (int level = 1; level <= shrinks; ++level) {
    const double spacing = std::pow(coarsest_spacing(sigma), static_cast<double>(level) / shrinks);
    go_to(static_cast<int>(std::ceil(size / spacing)),
          level < shrinks ? alias_free_sigma * spacing : sigma / std::numbers::sqrt2);
  }
  go_to(size, sigma);
  return tables;
}

}  // namespace

Sigma sigma_on(const FrameFormat& format, int component, double sigma) {
  return {sigma / grid_across(format, component).step, sigma / grid_down(format, component).step};
}

std::optional<Convolution> gaussian_kernel(Sigma sigma, int depth) {
  if (std::max(sigma.x, sigma.y) > widest_true_sigma) return std::nullopt;
  return Convolution{half_kernel(sigma.x, depth), half_kernel(sigma.y, depth)};
}

PlaneRef wide_gaussian(PassList& passes, std::string_view label, const PlaneRef& input, Sigma sigma,
                       bool exact) {
  const double spacing = coarsest_spacing(std::max(sigma.x, sigma.y));
  const auto shrinks = static_cast<int>(std::ceil(std::log(spacing) / std::log(steepest_shrink)));
  const std::vector<AxisWeights> across = cascade(input.size.width, sigma.x, shrinks);
  const std::vector<AxisWeights> down = cascade(input.size.height, sigma.y, shrinks);
  PlaneRef plane = input;
  for (int level = 0; level <= shrinks; ++level) {
    plane = passes.resample(label, {plane, across[level], down[level]}, exact || level < shrinks);
  }
  return plane;
}

PlaneRef blurred(PassList& passes, std::string_view label, const PlaneRef& input, Sigma sigma, int depth) {
  const std::optional<Convolution> kernel = gaussian_kernel(sigma, depth);
  if (!kernel) return wide_gaussian(passes, label, input, sigma, false);
  return passes.add(label, Convolve{input, *kernel}, {input.size, passes.plane(input).max_code});
}

}  // namespace reelay

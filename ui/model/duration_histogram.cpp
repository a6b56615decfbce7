#include "ui/model/duration_histogram.hpp"

#include <algorithm>
#include <cmath>

namespace reelay::ui {
namespace {

constexpr double bin_ratio = 1.02;

}  // namespace

void DurationHistogram::add(double microseconds) {
  const long bin = std::lround(std::log(std::max(microseconds, 1.0)) / std::log(bin_ratio));
  ++bins_[std::min<std::size_t>(bin, bins_.size() - 1)];
  ++count_;
}

double DurationHistogram::quantile_us(double share) const {
  const double wanted = share * static_cast<double>(count_);
  std::int64_t seen = 0;
  for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
    seen += bins_[bin];
    if (seen > 0 && static_cast<double>(seen) >= wanted) return std::pow(bin_ratio, bin);
  }
  return 0;
}

}  // namespace reelay::ui

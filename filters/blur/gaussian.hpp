#pragma once

#include <optional>

#include "filters/core/passes/pass_list.hpp"

namespace reelay {

inline constexpr double max_sigma = 200;

/// In samples of one plane. Both are above 0.
struct Sigma {
  double x = 1;
  double y = 1;
};

/// `sigma` luma pixels on a component's own grid.
Sigma sigma_on(const FrameFormat& format, int component, double sigma);

/// The true Gaussian to 3 sigma, or 4 above 8 bits. Nothing if it is so wide that `wide_gaussian` should do
/// it.
std::optional<Convolution> gaussian_kernel(Sigma sigma, int depth);

/// A close approximation whose cost does not grow with sigma: it blurs while shrinking, and again while
/// enlarging.
PlaneRef wide_gaussian(PassList& passes, std::string_view label, const PlaneRef& input, Sigma sigma,
                       bool exact);

/// The plane blurred by whichever of the two suits.
PlaneRef blurred(PassList& passes, std::string_view label, const PlaneRef& input, Sigma sigma, int depth);

}  // namespace reelay

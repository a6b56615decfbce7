#include "pipeline/plan.hpp"

namespace reelay {

Point Job::halo() const {
  Point total;
  for (const Convolution& convolution : convolutions) {
    total.x += convolution.radius().x;
    total.y += convolution.radius().y;
  }
  return total;
}

std::string label_of(const Job& job) {
  std::string text;
  std::string_view previous;
  for (const std::string_view label : job.labels) {
    if (label != previous) text.append(text.empty() ? "" : " + ").append(label);
    previous = label;
  }
  return text;
}

}  // namespace reelay

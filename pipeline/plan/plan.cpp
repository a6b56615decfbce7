#include "pipeline/plan/plan.hpp"

#include <algorithm>
#include <iterator>

namespace reelay {

Point Job::halo() const {
  Point total;
  for (const Convolution& convolution : convolutions) {
    total.x += convolution.radius().x;
    total.y += convolution.radius().y;
  }
  return total;
}

std::string_view body_of(const Job& job) {
  if (const auto* routine = std::get_if<Routine>(&job.head)) return routine->name;
  const auto* custom = std::get_if<Custom>(&job.head);
  return custom != nullptr ? custom->body : std::string_view();
}

bool is_tiled(const Job& job) {
  return std::holds_alternative<Copy>(job.head) || std::holds_alternative<Resample>(job.head) ||
         std::holds_alternative<Mix>(job.head);
}

bool blends(const Job& job) {
  const auto* copy = std::get_if<Copy>(&job.head);
  return copy != nullptr && copy->blends();
}

int Plan::last_segment() const {
  int last = static_cast<int>(segments.size()) - 1;
  while (segments[last].picture) --last;
  return last;
}

int Plan::look_ahead() const {
  int frames = 0;
  for (const Segment& segment : segments) frames += frames_awaited(segment);
  return frames;
}

bool Plan::changes_rate() const {
  return std::ranges::any_of(segments,
                             [](const Segment& segment) { return segment.cadence != Cadence::same; });
}

std::vector<PlaneId> outputs_of(const Job& job) {
  std::vector<PlaneId> outputs{job.output};
  std::ranges::copy(job.further_outputs, std::back_inserter(outputs));
  return outputs;
}

std::string label_of(std::span<const Job> jobs) {
  std::string text;
  std::vector<std::string_view> seen;
  for (const Job& job : jobs) {
    for (const std::string_view label : job.labels) {
      if (std::ranges::find(seen, label) != seen.end()) continue;
      seen.push_back(label);
      text.append(text.empty() ? "" : " + ").append(label);
    }
  }
  return text;
}

}  // namespace reelay

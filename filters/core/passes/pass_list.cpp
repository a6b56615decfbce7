#include "filters/core/passes/pass_list.hpp"

#include <algorithm>
#include <utility>

namespace reelay {
namespace {

SampleGrid sample_grid(int count, int step, Siting siting) {
  return {count, step, step == 1 ? 0 : 0.5 * static_cast<int>(siting)};
}

}  // namespace

SampleGrid grid_across(const FrameFormat& format, int component) {
  const int step = format.pixels.is_chroma(component) ? format.pixels.chroma_step.x : 1;
  return sample_grid(format.component_size(component).width, step, format.color.siting_x);
}

SampleGrid grid_down(const FrameFormat& format, int component) {
  const int step = format.pixels.is_chroma(component) ? format.pixels.chroma_step.y : 1;
  return sample_grid(format.component_size(component).height, step, format.color.siting_y);
}

PlaneRef PassList::add_plane(const Plane& plane) {
  planes_.push_back(plane);
  return {.id = static_cast<PlaneId>(planes_.size()) - 1, .size = planes_.back().size};
}

PlaneRef PassList::add(std::string_view label, Operation operation, const Plane& result) {
  const PlaneRef output = add_plane(result);
  passes_.push_back({label, std::move(operation), output.id, frame_});
  return output;
}

std::vector<PlaneRef> PassList::add_custom(std::string_view label, Custom custom, const Plane& result) {
  const auto count = static_cast<std::size_t>(custom.outputs);
  std::vector<PlaneRef> outputs{add(label, std::move(custom), result)};
  while (outputs.size() < count) outputs.push_back(add_plane(result));
  return outputs;
}

PlaneRef PassList::resample(std::string_view label, Resample resample, bool exact) {
  if (resample.x.is_identity() && resample.y.is_identity()) return resample.input;
  const Plane result{{resample.x.output_size, resample.y.output_size}, plane(resample.input).max_code, exact};
  return add(label, std::move(resample), result);
}

void PassList::note(std::string text) {
  if (std::ranges::find(notes_, text) == notes_.end()) notes_.push_back(std::move(text));
}

}  // namespace reelay

#include "filters/core/passes/pass_list.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"
#include "filters/core/network/program.hpp"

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

PlaneRef PassList::add_plane(Plane plane) {
  plane.segment = segment_;
  plane.joined = joined_;
  planes_.push_back(plane);
  return {.id = static_cast<PlaneId>(planes_.size()) - 1, .size = plane.size};
}

Picture PassList::stored_picture(const FrameFormat& format) {
  Picture stored;
  stored.format = format;
  stored.format.joined.reset();
  stored.format.pixels.packing = Packing::planar;
  for (int c = 0; c < format.pixels.components(); ++c) {
    stored.planes[c] = add_plane({.size = format.component_size(c),
                                  .max_code = format.pixels.max_code(),
                                  .in_frame = component_place(format.pixels, c)});
  }
  return stored;
}

Slate PassList::slate(int input) const {
  return input < std::ssize(input_.slates) ? input_.slates[input] : Slate{};
}

bool PassList::repeats_frames() const {
  return has_siblings() && std::ranges::any_of(input_.slates, [&](const Slate& other) {
           return other.rate.value() > slate().rate.value() * 1.0005;
         });
}

void PassList::turn_to(std::optional<int> joined, int segment) {
  joined_ = joined;
  segment_ = segment;
}

PlaneRef PassList::add(std::string_view label, Operation operation, const Plane& result) {
  for_each_input(operation, [&](const PlaneRef& input) { REELAY_ASSERT(plane(input).segment == segment_); });
  const PlaneRef output = add_plane({result.size, result.max_code, result.exact});
  passes_.push_back({label, std::move(operation), output.id});
  return output;
}

std::vector<PlaneRef> PassList::add_custom(std::string_view label, Custom custom, const Plane& result) {
  const auto count = static_cast<std::size_t>(custom.outputs);
  std::vector<PlaneRef> outputs{add(label, std::move(custom), result)};
  while (outputs.size() < count) outputs.push_back(add_plane(result));
  return outputs;
}

std::vector<PlaneRef> PassList::add_recolor(std::string_view label, const Recolor& recolor) {
  const auto result = [&](int c) {
    return Plane{recolor.inputs[c].size, static_cast<int>(recolor.coding.max_code)};
  };
  std::vector<PlaneRef> outputs{add(label, recolor, result(0))};
  for (int c = 1; c < recolor.outputs; ++c) outputs.push_back(add_plane(result(c)));
  return outputs;
}

PlaneRef PassList::add_network(std::string_view label, Inference inference) {
  constexpr int arena_width = 1024;
  const Size arena{arena_width, ceil_div(inference.program->arena_floats, arena_width)};
  const Size size = inference.program->results;
  const PlaneRef results = add(label, std::move(inference), {.size = size, .max_code = 1, .exact = true});
  add_plane({.size = arena, .exact = true});
  return results;
}

PlaneRef PassList::resample(std::string_view label, Resample resample, bool exact) {
  if (resample.x.is_identity() && resample.y.is_identity()) return resample.input;
  const Plane result{{resample.x.output_size, resample.y.output_size}, plane(resample.input).max_code, exact};
  return add(label, std::move(resample), result);
}

ValueId PassList::add_value(std::function<float(const FrameTimes&)> at) {
  values_.push_back({segment_, std::move(at)});
  return static_cast<ValueId>(values_.size()) - 1;
}

PlaneRef PassList::recalled(PlaneRef ref, int frames) {
  Plane earlier = plane(ref);
  if (earlier.segment == segment_) return ref;
  REELAY_ASSERT(!earlier.recalls || earlier.recalls->frames == 0);
  earlier.recalls = {earlier.recalls ? earlier.recalls->plane : ref.id, frames};
  ref.id = add_plane(earlier).id;
  return ref;
}

Picture PassList::recalled(Picture picture, int frames) {
  for (int c = 0; c < picture.format.pixels.components(); ++c)
    picture.planes[c] = recalled(picture.planes[c], frames);
  if (picture.faces) picture.faces = recalled(*picture.faces, frames);
  return picture;
}

std::vector<Picture> PassList::begin_segment(const Picture& picture, const Segment& segment) {
  if (!segments_ended_) {
    const auto next = std::find_if(segments_.begin() + segment_ + 1, segments_.end(),
                                   [](const Segment& later) { return !later.picture; });
    segment_ = static_cast<int>(next - segments_.begin());
    if (next == segments_.end()) segments_.push_back(segment);
    REELAY_ASSERT(segments_[segment_].before == segment.before && segments_[segment_].after == segment.after);
  }
  std::vector<Picture> frames;
  for (int away = -segment.before; away <= segment.after; ++away) frames.push_back(recalled(picture, away));
  return frames;
}

std::vector<PlaneRef> PassList::prepared(
    const std::string& name, TimeSpan wanted,
    const std::function<std::vector<PlaneRef>(const Picture&)>& prepare) {
  const PictureFacts& facts = input_.pictures.at(name);
  const int reader = std::exchange(segment_, static_cast<int>(segments_.size()));
  segments_.push_back({.picture = {{name, facts.still, wanted, reader}}});
  std::vector<PlaneRef> results = prepare(stored_picture(facts.format));
  segment_ = reader;
  for (PlaneRef& result : results) result = recalled(result, 0);
  return results;
}

PlaneRef PassList::drawn(MakePainter make_painter, bool still) {
  const int reader = std::exchange(segment_, static_cast<int>(segments_.size()));
  segments_.push_back(
      {.picture = {{.still = still, .reader = reader, .make_painter = std::move(make_painter)}}});
  const PlaneRef drawing = add_plane({.size = {1, 1}, .in_frame = ComponentPlace{}});
  segment_ = reader;
  return recalled(drawing, 0);
}

void PassList::note(std::string text) {
  if (std::ranges::find(notes_, text) == notes_.end()) notes_.push_back(std::move(text));
}

}  // namespace reelay

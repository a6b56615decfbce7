#include "filters/framing.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <utility>

#include "filters/color/color_matrix.hpp"
#include "filters/color/conversion.hpp"
#include "filters/color/light.hpp"
#include "filters/resize/resize.hpp"

namespace reelay {
namespace {

SampleGrid flipped(SampleGrid grid, int pixels) {
  grid.offset = pixels - 1 - (grid.offset + (grid.count - 1) * grid.step);
  return grid;
}

FieldOrder other_order(FieldOrder order) {
  return order == FieldOrder::top_first ? FieldOrder::bottom_first : FieldOrder::top_first;
}

FieldOrder turned_fields(const FrameFormat& format, Orientation turn) {
  if (turn.transpose || format.fields == FieldOrder::progressive) return FieldOrder::progressive;
  if (!turn.flip_y || format.size.height % 2 != 0) return format.fields;
  return other_order(format.fields);
}

/// For chroma that moves by a fraction of a sample.
PlaneRef resited(PassList& passes, std::string_view label, Resample siting, int component, Picture& picture) {
  constexpr int bicubic_reach = 2;
  if (component == 1) {
    picture.chroma_reach.x += siting.x.is_identity() ? 0 : bicubic_reach;
    picture.chroma_reach.y += siting.y.is_identity() ? 0 : bicubic_reach;
  }
  return passes.resample(label, std::move(siting));
}

/// Without a fill, the picture's edge repeats.
Picture on_canvas(PassList& passes, const Picture& input, Size canvas, Point corner,
                  const std::array<float, max_planes>* fill) {
  const FrameFormat& from = input.format;
  Picture output = input;
  output.format.size = canvas;
  if (canvas != from.size) output.faces.reset();
  for (int c = 0; c < from.pixels.components(); ++c) {
    const Plane result{output.format.component_size(c), from.pixels.max_code()};
    if (result.size == input.planes[c].size) continue;
    Copy copy{input.planes[c], {corner.x / grid_across(from, c).step, corner.y / grid_down(from, c).step}};
    if (fill != nullptr) copy.fill = (*fill)[c];
    output.planes[c] = passes.add("fit", copy, result);
  }
  return output;
}

}  // namespace

Picture upright(PassList& passes, Picture stored) {
  const Orientation turn = std::exchange(stored.format.orientation, {});
  return turned(passes, stored, turn);
}

Picture turned(PassList& passes, const Picture& input, Orientation turn) {
  if (turn == Orientation{}) return input;
  const FrameFormat& from = input.format;
  Picture output = input;
  FrameFormat& to = output.format;
  to.fields = turned_fields(from, turn);
  output.faces.reset();
  if (turn.transpose) {
    std::swap(to.size.width, to.size.height);
    std::swap(output.chroma_reach.x, output.chroma_reach.y);
    std::swap(to.pixel_aspect.num, to.pixel_aspect.den);
  }
  for (int c = 0; c < from.pixels.components(); ++c) {
    SampleGrid across = grid_across(from, c);
    SampleGrid down = grid_down(from, c);
    if (turn.transpose) std::swap(across, down);
    if (turn.flip_x) across = flipped(across, to.size.width);
    if (turn.flip_y) down = flipped(down, to.size.height);
    Resample siting{input.planes[c].oriented(turn),
                    interpolation_weights(Interpolation::bicubic, map_axis(across, grid_across(to, c))),
                    interpolation_weights(Interpolation::bicubic, map_axis(down, grid_down(to, c)))};
    if (turn.transpose &&
        !(siting.x.is_identity() && siting.y.is_identity())) {  // A copy transposes far faster.
      siting.input = passes.add("turn", Copy{siting.input}, {siting.input.size, from.pixels.max_code()});
    }
    output.planes[c] = resited(passes, "turn", std::move(siting), c, output);
  }
  return output;
}

Picture cropped(PassList& passes, const Picture& input, const Box& box) {
  const FrameFormat& from = input.format;
  Picture output = input;
  FrameFormat& to = output.format;
  to.size = {box.width(), box.height()};
  if (to.size != from.size) output.faces.reset();
  if (box.top % 2 != 0 && from.fields != FieldOrder::progressive) to.fields = other_order(from.fields);
  for (int c = 0; c < from.pixels.components(); ++c) {
    const SampleGrid across = grid_across(from, c);
    const SampleGrid down = grid_down(from, c);
    output.planes[c] =
        box.left % across.step == 0 && box.top % down.step == 0
            ? input.planes[c].cropped({box.left / across.step, box.top / down.step}, to.component_size(c))
            : resited(passes, "crop",
                      {input.planes[c],
                       interpolation_weights(Interpolation::bicubic,
                                             map_axis(across, grid_across(to, c), 1, box.left)),
                       interpolation_weights(Interpolation::bicubic,
                                             map_axis(down, grid_down(to, c), 1, box.top))},
                      c, output);
  }
  return output;
}

Picture pasted(PassList& passes, std::string_view label, const Picture& top, const Picture& ground,
               Point at) {
  const FrameFormat& format = ground.format;
  Picture output = ground;
  for (int c = 0; c < format.pixels.components(); ++c) {
    const Copy copy{.input = top.planes[c],
                    .at = {at.x / grid_across(format, c).step, at.y / grid_down(format, c).step},
                    .background = ground.planes[c]};
    output.planes[c] = passes.add(label, copy, {ground.planes[c].size, format.pixels.max_code()});
  }
  return output;
}

Point centred_corner(Size picture, Size canvas) {
  return {(canvas.width - picture.width) / 4 * 2, (canvas.height - picture.height) / 4 * 2};
}

Picture centred(PassList& passes, const Picture& input, Size canvas,
                const std::array<float, max_planes>& fill) {
  return on_canvas(passes, input, canvas, centred_corner(input.format.size, canvas), &fill);
}

Picture on_clear_canvas(PassList& passes, const Picture& input, Size canvas, Point corner) {
  std::array<float, max_planes> black{};
  for (int c = 0; c < input.format.pixels.color_components(); ++c) black[c] = black_code(input.format, c);
  return on_canvas(passes, input, canvas, corner, &black);
}

Picture fitted(PassList& passes, const Picture& input, const FrameFormat& target) {
  const Size from = input.format.size;
  const Size to = target.size;
  const auto within = [](Size a, Size b, int pixels) {
    return std::abs(a.width - b.width) <= pixels && std::abs(a.height - b.height) <= pixels;
  };
  const bool same_pixels =
      std::abs(input.format.pixel_aspect.value() / target.pixel_aspect.value() - 1) < 0.01;
  // A row more or less would visibly shift a small picture, while resampling softens a large one for nothing.
  const auto hardly_moves = [](int before, int after) { return before == after || before >= 512; };
  const bool nearly_fits =
      within(from, to, 1) && hardly_moves(from.width, to.width) && hardly_moves(from.height, to.height);
  if (same_pixels && nearly_fits) return on_canvas(passes, input, to, {}, nullptr);

  const Size inside = size_inside(to, input.format.display_aspect() / target.pixel_aspect.value());
  const bool same_shape =
      within(inside, to, 2) || std::abs(input.format.display_aspect() / target.display_aspect() - 1) < 0.01;
  if (same_shape) return resized(passes, input, to);
  return on_clear_canvas(passes, resized(passes, input, inside), to, centred_corner(inside, to));
}

Picture conformed(PassList& passes, const Picture& input, const FrameFormat& target) {
  if (input.format.color.is_hdr() != target.color.is_hdr()) {
    passes.note(fmt::format("the picture is {} where the output is not, so its brightness will be off",
                            input.format.color.is_hdr() ? "HDR" : "SDR"));
  } else if (differs_in_light(input.format.color, target.color)) {
    return relit(passes, fitted(passes, input, target), target);
  }
  return converted(passes, fitted(passes, input, target), target);
}

}  // namespace reelay

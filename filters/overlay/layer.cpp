#include "filters/overlay/layer.hpp"

#include "filters/color/conversion.hpp"
#include "filters/color/light.hpp"
#include "filters/framing.hpp"
#include "filters/overlay/over_settings.hpp"
#include "filters/resize/resize.hpp"
#include "filters/tonemap/tonemap.hpp"

namespace reelay {
namespace {

/// What is seen of the picture, with chroma for every pixel and with its colours faded by its alpha. Only so
/// can it be scaled and subsampled with no fringe from the colours that lie under its transparent parts.
Picture seen_with_alpha(PassList& passes, const Picture& picture, Size size, const Box& seen,
                        const FrameFormat& frame) {
  PixelFormat pixels{frame.pixels.model, frame.pixels.depth, {1, 1}, true};
  if (!picture.format.pixels.alpha)
    return in_colors_of(passes, cropped(passes, resized(passes, picture, size), seen), frame, pixels);
  pixels.depth = 16;
  const Picture faded = premultiplied(passes, in_colors_of(passes, picture, frame, pixels));
  // A kernel that overshoots would give colour to pixels that it leaves transparent.
  return cropped(passes, resized(passes, faded, size, Interpolation::bilinear), seen);
}

}  // namespace

Picture in_colors_of(PassList& passes, Picture picture, const FrameFormat& frame, const PixelFormat& pixels) {
  if (!frame.color.is_hdr()) picture = tone_mapped(passes, picture);
  FrameFormat target = frame;
  target.size = picture.format.size;
  target.pixels = pixels;
  return relit(passes, picture, target);
}

Layer layer_of(PassList& passes, const std::string& name, TimeSpan wanted, const Box& place,
               const FrameFormat& frame) {
  const Box visible = place.within(frame.size);
  const Box box = visible.aligned(frame.pixels.chroma_step).within(frame.size);
  const bool has_coverage =
      passes.input().pictures.at(name).format.pixels.alpha || frame.pixels.alpha || box != visible;
  const int colors = frame.pixels.color_components();

  const auto prepare = [&](const Picture& stored) {
    Picture picture = upright(passes, stored);
    const Size size{place.width(), place.height()};
    const Box seen = visible.moved({-place.left, -place.top});
    if (has_coverage) {
      picture = seen_with_alpha(passes, picture, size, seen, frame);
      picture = on_clear_canvas(passes, picture, {box.width(), box.height()},
                                {visible.left - box.left, visible.top - box.top});
      FrameFormat target = frame;
      target.pixels.alpha = true;
      picture = converted(passes, picture, target);
    } else {
      picture =
          in_colors_of(passes, cropped(passes, resized(passes, picture, size), seen), frame, frame.pixels);
    }
    std::vector<PlaneRef> planes(picture.planes.begin(), picture.planes.begin() + colors);
    if (has_coverage)
      std::ranges::copy(alpha_on_each_grid(passes, picture, false), std::back_inserter(planes));
    return planes;
  };
  const std::vector<PlaneRef> planes = passes.prepared(name, wanted, prepare);
  return {box, {planes.begin(), planes.begin() + colors}, {planes.begin() + colors, planes.end()}};
}

Picture laid_over(PassList& passes, std::string_view label, const Layer& layer, const Picture& ground,
                  std::optional<ValueId> opacity) {
  const FrameFormat& format = ground.format;
  const int max_code = format.pixels.max_code();
  const int colors = format.pixels.color_components();
  Picture output = ground;
  const auto put = [&](int c, Copy copy) {
    copy.at = {layer.box.left / grid_across(format, c).step, layer.box.top / grid_down(format, c).step};
    copy.background = ground.planes[c];
    output.planes[c] = passes.add(label, copy, {ground.planes[c].size, max_code});
  };
  if (!format.pixels.alpha) {
    for (int c = 0; c < colors; ++c) {
      put(c, {.input = layer.colors[c],
              .opacity = opacity,
              .coverage = layer.coverage.empty() ? std::nullopt : std::optional(layer.coverage[c]),
              .clear = black_code(format, c)});
    }
    return output;
  }
  const Picture under = cropped(passes, ground, layer.box);
  const std::vector<PlaneRef> its_alpha = alpha_on_each_grid(passes, under, false);
  for (int c = 0; c < colors; ++c) {
    const Custom over{
        .body = "over",
        .settings = PackedSettings::of(OverSettings{black_code(format, c), static_cast<float>(max_code)}),
        .inputs = {layer.colors[c], layer.coverage[c], under.planes[c], its_alpha[c]},
        .value = opacity};
    put(c, {.input = passes.add(label, over, {under.planes[c].size, max_code})});
  }
  put(colors, {.input = layer.coverage[0], .opacity = opacity, .coverage = layer.coverage[0]});
  return output;
}

}  // namespace reelay

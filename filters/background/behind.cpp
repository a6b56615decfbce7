#include "filters/background/behind.hpp"

#include <algorithm>
#include <cmath>

#include "filters/background/matte_settings.hpp"
#include "filters/color/conversion.hpp"
#include "filters/color/light.hpp"
#include "filters/overlay/layer.hpp"
#include "filters/timing.hpp"

namespace reelay {
namespace {

/// Where a picture lies that fills the frame, and keeps its shape.
Box covering_place(const FrameFormat& picture, const FrameFormat& frame) {
  const double widening = picture.display_aspect() / frame.display_aspect();
  const auto surplus = [](int pixels, double growth) {
    return static_cast<int>(
        std::clamp<double>(std::round(pixels * (growth - 1) / 2), 0, (max_side - pixels) / 2.0));
  };
  const Size size = frame.size;
  return Box{0, 0, size.width, size.height}.grown(
      {surplus(size.width, widening), surplus(size.height, 1 / widening)});
}

PlaneRef filled(PassList& passes, std::string_view label, const FrameFormat& format, int component,
                float code) {
  return passes.add(label, Copy{.fill = code}, {format.component_size(component), format.pixels.max_code()});
}

/// The colour components of anything but `blur`.
std::vector<PlaneRef> ground_of(PassList& passes, const Step& step, const FrameFormat& frame) {
  std::vector<PlaneRef> planes = picture_behind(passes, step, frame);
  for (auto c = static_cast<int>(planes.size()); c < frame.pixels.color_components(); ++c)
    planes.push_back(filled(passes, step.filter->name, frame, c, codes_behind(step, frame)[c]));
  return planes;
}

}  // namespace

Parameter behind_parameter(std::string_view initial) {
  return {
      "behind", "A blur, a colour, a picture that covers the frame, or none for alpha",
      FileKind{.extension = "picture or video", .is_picture = true, .or_color = ColorKind{{"blur", "none"}}},
      std::string(initial)};
}

std::vector<PlaneRef> picture_behind(PassList& passes, const Step& step, const FrameFormat& frame) {
  const std::string name(step.choice("behind"));
  const auto picture = passes.input().pictures.find(name);
  if (read_color(name) || name == "none" || name == "blur" || picture == passes.input().pictures.end())
    return {};
  return layer_of(passes, name, all_the_time, covering_place(picture->second.format, frame), frame).colors;
}

std::array<float, 4> codes_behind(const Step& step, const FrameFormat& frame) {
  return codes_of(frame, read_color(step.choice("behind")).value_or(std::array{0, 0, 0}));
}

Picture with_behind(PassList& passes, const Step& step, const Picture& input, const PlaneRef& matte,
                    const std::function<std::vector<PlaneRef>()>& blurred) {
  const FrameFormat& format = input.format;
  const int colors = format.pixels.color_components();
  const auto max_code = static_cast<float>(format.pixels.max_code());
  const bool is_clear = step.choice("behind") == "none";
  const auto joined = [&](int c, const PlaneRef& ground, const PlaneRef& alpha, bool cuts) {
    const Custom custom{
        "matte", PackedSettings::of(MatteSettings{max_code, cuts}), {input.planes[c], ground, alpha}};
    return passes.add(step.filter->name, custom, {ground.size, format.pixels.max_code()});
  };

  Picture output = input;
  output.planes[colors] = matte;
  const std::vector<PlaneRef> alpha = alpha_on_each_grid(passes, output, false);
  const std::vector<PlaneRef> ground =
      step.choice("behind") == "blur" ? blurred() : ground_of(passes, step, format);
  for (int c = 0; c < colors; ++c) output.planes[c] = joined(c, ground[c], alpha[c], is_clear);
  if (format.pixels.alpha)
    output.planes[colors] = joined(
        colors, filled(passes, step.filter->name, format, colors, is_clear ? 0 : max_code), matte, false);
  output.format.pixels.alpha = format.pixels.alpha || is_clear;
  return output;
}

}  // namespace reelay

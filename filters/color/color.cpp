#include "filters/color/color.hpp"

#include <array>
#include <string>

#include "filters/color/conversion.hpp"
#include "filters/color/light.hpp"

namespace reelay {
namespace {

struct NamedFormat {
  std::string name;
  PixelFormat pixels;
  bool keeps_depth = false;
};

const std::vector<NamedFormat>& named_formats() {
  static const std::vector<NamedFormat> formats = [] {
    constexpr std::array depths{8, 10, 12, 16};
    std::vector<NamedFormat> list;
    for (const int depth : depths) {
      for (const Point step : {Point{2, 2}, Point{2, 1}, Point{1, 1}}) {
        list.push_back({to_string(PixelFormat::yuv(step, depth)), PixelFormat::yuv(step, depth)});
      }
    }
    for (PixelFormat pixels : {PixelFormat::gray(), PixelFormat::rgb()}) {
      const std::string name = to_string(pixels);
      list.push_back({name, pixels, true});
      for (const int depth : depths) {
        pixels.depth = depth;
        list.push_back({name + std::to_string(depth), pixels});
      }
    }
    return list;
  }();
  return formats;
}

ChoiceKind format_names() {
  ChoiceKind kind{{"keep"}};
  for (const NamedFormat& format : named_formats()) kind.names.emplace_back(format.name);
  return kind;
}

Picture add_color(PassList& passes, const Step& step, const Picture& input) {
  // Choice 0 is `keep` in all four.
  const std::size_t matrix = step.choice_index("matrix");
  const std::size_t range = step.choice_index("range");
  const std::size_t format = step.choice_index("format");

  const std::size_t primaries = step.choice_index("primaries");
  Picture asked = input;
  if (matrix != 0) asked.matrix = std::array{Matrix::bt601, Matrix::bt709, Matrix::bt2020}.at(matrix - 1);
  if (range != 0) asked.range = range == 1 ? Range::limited : Range::full;
  PixelFormat pixels = input.format.pixels;
  if (format != 0) {
    const NamedFormat& named = named_formats()[format - 1];
    pixels = named.pixels;
    pixels.alpha = input.format.pixels.alpha;
    if (named.keeps_depth) pixels.depth = input.format.pixels.depth;
    asked.layout_requested = true;
  }

  FrameFormat target = asked.as(pixels);
  if (pixels.model != Model::rgb) {  // RGB keeps the wishes for when it has to become YUV.
    if (matrix != 0) target.color.matrix = asked.matrix.value();
    if (range != 0) target.color.range = asked.range.value();
  }
  if (primaries == 0) return converted(passes, asked, target);
  target.color.primaries = std::array{Primaries::bt709, Primaries::p3, Primaries::bt2020}.at(primaries - 1);
  return relit(passes, asked, target);
}

}  // namespace

FilterDescriptor color_filter() {
  return {.name = "color",
          .help = "Converts the YUV matrix, the range, the pixel format or the primaries",
          .example = "color=matrix=bt709:range=limited:format=yuv420p",
          .parameters = {{"matrix", "How YUV is made from RGB",
                          ChoiceKind{{"keep", "bt601", "bt709", "bt2020"}}, "keep"},
                         {"range", "Limited is 16 to 235 at 8 bits; RGB is always full",
                          ChoiceKind{{"keep", "limited", "full"}}, "keep"},
                         {"format", "Layout and depth; gray and rgb without a number keep the depth",
                          format_names(), "keep"},
                         {"primaries", "The gamut; converted in linear light, and the transfer curve stays",
                          ChoiceKind{{"keep", "bt709", "p3", "bt2020"}}, "keep"}},
          .add_passes = add_color,
          .takes_any_size = true};
}

}  // namespace reelay

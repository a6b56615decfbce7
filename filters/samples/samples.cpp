#include "filters/samples/samples.hpp"

#include "filters/color/conversion.hpp"
#include "filters/samples/read_samples_routine.hpp"
#include "filters/samples/write_samples_routine.hpp"

namespace reelay {
namespace {

constexpr std::array<std::string_view, max_planes> mean_names{"mean0", "mean1", "mean2", "mean3"};
constexpr std::array<std::string_view, max_planes> deviation_names{"std0", "std1", "std2", "std3"};

FilterDescriptor of_samples(std::string_view name, decltype(FilterDescriptor::add_passes) add_passes) {
  FilterDescriptor filter{.name = name, .add_passes = add_passes, .takes_any_size = true};
  for (const char* number : {"type", "step", "channels"}) filter.parameters.push_back({.name = number});
  for (int c = 0; c < max_planes; ++c)
    filter.parameters.insert(filter.parameters.end(),
                             {{.name = mean_names[c]}, {.name = deviation_names[c]}});
  return filter;
}

Step step_for(const FilterDescriptor& filter, ForeignSamples samples, int channels,
              const Normalising& normalising) {
  Step step(filter);
  step.values = {static_cast<double>(samples.type), static_cast<double>(samples.step),
                 static_cast<double>(channels)};
  for (int c = 0; c < max_planes; ++c)
    step.values.insert(step.values.end(), {double{normalising.mean[c]}, double{normalising.deviation[c]}});
  return step;
}

ForeignSamples samples_of(const Step& step) {
  return {static_cast<ForeignSamples::Type>(step.integer("type")), step.integer("step")};
}

/// `code_for` gives each component's routine.
Picture through_routines(PassList& passes, Picture picture, const auto& code_for) {
  const Size size = picture.format.size;
  for (int c = 0; c < picture.format.pixels.components(); ++c) {
    const auto code = code_for(c);
    picture.planes[c] =
        passes.add("samples", Routine::of(code, {picture.planes[c]}, routines::teams_for(size, code.part)),
                   {size, picture.format.pixels.max_code()});
  }
  return picture;
}

Picture add_reading(PassList& passes, const Step& step, const Picture& input) {
  return through_routines(passes, input, [&](int) { return routines::ReadSamples{samples_of(step)}; });
}

Picture add_writing(PassList& passes, const Step& step, const Picture& input) {
  using enum ForeignSamples::Type;
  const ForeignSamples samples = samples_of(step);
  const bool is_deep = samples.type == uint16 || (samples.type != uint8 && input.format.pixels.depth > 8);
  const PixelFormat pixels = array_pixels(step.integer("channels"), is_deep ? 16 : 8);
  return through_routines(passes, converted(passes, input, array_format(input, pixels)), [&](int c) {
    return routines::WriteSamples{samples, static_cast<float>(pixels.max_code()),
                                  static_cast<float>(step.number(mean_names[c])),
                                  static_cast<float>(step.number(deviation_names[c]))};
  });
}

Picture add_squaring(PassList& /*passes*/, const Step& /*step*/, const Picture& input) {
  Picture output = input;
  output.format.pixel_aspect = {};
  return output;
}

}  // namespace

PixelFormat array_pixels(int channels, int depth) {
  PixelFormat pixels = channels == 1 ? PixelFormat::gray(depth) : PixelFormat::rgb(depth);
  pixels.alpha = channels == 4;
  return pixels;
}

FrameFormat array_format(const ChainOutput& offer, const PixelFormat& pixels) {
  FrameFormat format = offer.as(pixels);
  format.color.range = Range::full;
  return format;
}

Step reading_samples(ForeignSamples samples) {
  static const FilterDescriptor filter = of_samples("reading samples", add_reading);
  return step_for(filter, samples, 0, {});
}

Step writing_samples(ForeignSamples samples, int channels, const Normalising& normalising) {
  static const FilterDescriptor filter = of_samples("writing samples", add_writing);
  return step_for(filter, samples, channels, normalising);
}

Step squaring_pixels() {
  static const FilterDescriptor filter{
      .name = "squaring", .add_passes = add_squaring, .takes_any_size = true};
  return Step(filter);
}

}  // namespace reelay

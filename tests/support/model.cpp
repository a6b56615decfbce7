#include "tests/support/model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>

#include "pipeline/plan/planner.hpp"

namespace reelay::test {
namespace {

struct Kernel {
  double reach;
  std::function<double(double)> weight;
};

Kernel kernel_called(std::string_view method) {
  if (method == "bilinear") return {1, [](double x) { return 1 - x; }};
  if (method == "bicubic") {
    return {2, [](double x) {
              return x < 1 ? 1 - 2.5 * x * x + 1.5 * x * x * x : 2 - 4 * x + 2.5 * x * x - 0.5 * x * x * x;
            }};
  }
  return {3, [](double x) {
            const double angle = std::numbers::pi * x;
            return x == 0 ? 1 : 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle);
          }};
}

/// Filters each row and transposes. Output j is centred on input `first + j * spacing`.
Samples filter_rows(const Samples& input, int count, double first, double spacing, const Kernel& kernel,
                    double stretch) {
  Samples output({input.size.height, count});
  const int period = 2 * input.size.width;
  for (int j = 0; j < count; ++j) {
    const double centre = first + j * spacing;
    const double reach = kernel.reach * stretch;
    double total = 0;
    for (auto i = static_cast<int>(std::ceil(centre - reach)); i <= centre + reach; ++i) {
      const int folded = (i % period + period) % period;
      const double weight = kernel.weight(std::abs(i - centre) / stretch);
      total += weight;
      for (int y = 0; y < input.size.height; ++y)
        output.at(y, j) += weight * input.at(std::min(folded, period - 1 - folded), y);
    }
    for (int y = 0; y < input.size.height; ++y) output.at(y, j) /= total;
  }
  return output;
}

/// Where a component's samples lie along an axis, as shares of the picture's length.
struct Positions {
  int count;
  double first;
  double spacing;
};

Positions positions(const FrameFormat& format, int c, bool across) {
  const Point steps = format.pixels.is_chroma(c) ? format.pixels.chroma_step : Point{1, 1};
  const int step = across ? steps.x : steps.y;
  const int pixels = across ? format.size.width : format.size.height;
  const Siting siting = across ? format.color.siting_x : format.color.siting_y;
  const double offset = step == 1 ? 0 : static_cast<int>(siting) / 2.0;
  return {(pixels + step - 1) / step, (offset + 0.5) / pixels, 1.0 * step / pixels};
}

Samples moved(const Image& image, int c, const FrameFormat& target, int target_c, const Kernel& kernel) {
  Samples plane = image.planes[c];
  for (const bool across : {true, false}) {
    const Positions from = positions(image.format, c, across);
    const Positions to = positions(target, target_c, across);
    const double ratio = to.spacing / from.spacing;
    plane = filter_rows(plane, to.count, (to.first - from.first) / from.spacing, ratio, kernel,
                        std::max(ratio, 1.0));
  }
  return plane;
}

Samples gaussian(const Image& image, int c, double sigma) {
  const Point steps = image.format.pixels.is_chroma(c) ? image.format.pixels.chroma_step : Point{1, 1};
  const Kernel bell{6, [](double x) { return std::exp(-x * x / 2); }};
  Samples plane = image.planes[c];
  for (const int step : {steps.x, steps.y})
    plane = filter_rows(plane, plane.size.width, 0, 1, bell, sigma / step);
  return plane;
}

void sharpen(Image& image, const Step& step) {
  const double threshold = step.number("threshold") * (1 << (image.format.pixels.depth - 8));
  for (int c = 0; c < (image.format.pixels.model == Model::rgb ? 3 : 1); ++c) {
    const Samples mask = gaussian(image, c, step.number("sigma"));
    for (std::size_t i = 0; i < mask.values.size(); ++i) {
      const double detail = image.planes[c].values[i] - mask.values[i];
      if (std::abs(detail) >= threshold) image.planes[c].values[i] += step.number("amount") * detail;
    }
  }
}

Image clamped(Image image) {
  for (Samples& plane : image.planes) {
    for (double& value : plane.values) value = std::clamp(value, 0.0, 1.0 * image.format.pixels.max_code());
  }
  return image;
}

using Triple = std::array<double, 3>;

/// The codes for the values 0 and 1.
std::pair<double, double> code_span(const FrameFormat& format, int c) {
  const double unit = 1 << (format.pixels.depth - 8);
  const bool full = format.color.range == Range::full;
  if (format.pixels.is_chroma(c))
    return {128 * unit, 128 * unit + (full ? format.pixels.max_code() : 224 * unit)};
  return full ? std::pair{0.0, 1.0 * format.pixels.max_code()} : std::pair{16 * unit, 235 * unit};
}

Triple luma_weights(Matrix matrix) {
  if (matrix == Matrix::bt601) return {0.299, 0.587, 0.114};
  return matrix == Matrix::bt2020 ? Triple{0.2627, 0.678, 0.0593} : Triple{0.2126, 0.7152, 0.0722};
}

Triple decoded(Triple values, const FrameFormat& format) {
  for (int c = 0; c < format.pixels.color_components(); ++c) {
    const auto [zero, one] = code_span(format, c);
    values[c] = (values[c] - zero) / (one - zero);
  }
  if (format.pixels.model == Model::rgb) return values;
  const Triple k = luma_weights(format.color.matrix);
  const double red = values[0] + 2 * (1 - k[0]) * values[2];
  const double blue = values[0] + 2 * (1 - k[2]) * values[1];
  return {red, (values[0] - k[0] * red - k[2] * blue) / k[1], blue};
}

double encoded(const Triple& rgb, const FrameFormat& format, int c) {
  const Triple k = luma_weights(format.color.matrix);
  const double luma = k[0] * rgb[0] + k[1] * rgb[1] + k[2] * rgb[2];
  const Triple yuv{luma, (rgb[2] - luma) / (2 - 2 * k[2]), (rgb[0] - luma) / (2 - 2 * k[0])};
  const auto [zero, one] = code_span(format, c);
  return zero + (one - zero) * (format.pixels.model == Model::rgb ? rgb[c] : yuv[c]);
}

}  // namespace

Image model_of_conversion(const Image& image, const FrameFormat& target) {
  const PixelFormat& from = image.format.pixels;
  Image result{target};
  for (int c = 0; c < target.pixels.color_components(); ++c) {
    std::vector<Samples> sources;
    for (int s = 0; s < from.color_components(); ++s)
      sources.push_back(moved(image, s, target, c, kernel_called("bilinear")));
    Samples& plane = result.planes.emplace_back(target.component_size(c));
    for (std::size_t i = 0; i < plane.values.size(); ++i) {
      Triple codes{};
      for (std::size_t s = 0; s < sources.size(); ++s) codes[s] = sources[s].values[i];
      plane.values[i] = encoded(decoded(codes, image.format), target, c);
    }
  }
  if (target.pixels.alpha) {
    result.planes.push_back(from.alpha ? image.planes.back() : Samples(target.size, from.max_code()));
    for (double& value : result.planes.back().values)
      value *= 1.0 * target.pixels.max_code() / from.max_code();
  }
  return clamped(result);
}

Image model_of(const Chain& chain, Image image) {
  for (const Step& step : chain) {
    const std::string_view name = step.filter->name;
    Image next = image;
    next.format = output_of({step}, image.format).format;
    if (name == "color") next = model_of_conversion(image, next.format);
    if (name == "sharpen") sharpen(next, step);
    for (int c = 0; c < image.format.pixels.components(); ++c) {
      if (name == "resize")
        next.planes[c] = moved(image, c, next.format, c, kernel_called(step.choice("method")));
      if (name == "blur") next.planes[c] = gaussian(image, c, step.number("sigma"));
    }
    image = clamped(next);
  }
  return image;
}

}  // namespace reelay::test

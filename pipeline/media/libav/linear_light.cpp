#include "pipeline/media/libav/linear_light.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include "filters/color/light.hpp"

namespace reelay {
namespace {

constexpr float full_code = UINT16_MAX;

/// Also takes what is not a number to 0.
float within_white(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

float from_half(std::uint16_t bits) {
  constexpr std::uint16_t infinity = 0x7C00;  // Negative numbers lie above it too.
  return bits > infinity ? 0 : std::bit_cast<float>(std::uint32_t{bits} << 13) * 0x1p112F;
}

/// Newer versions of FFmpeg leave half floats as they are.
void read_light(const AVFrame& picture, int component, int y, std::span<float> row) {
  const AVComponentDescriptor& place =
      av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture.format))->comp[component];
  const std::uint8_t* sample =
      picture.data[place.plane] + std::ptrdiff_t{y} * picture.linesize[place.plane] + place.offset;
  for (float& light : row) {
    if (place.depth == 16) {
      std::uint16_t half = 0;
      std::memcpy(&half, sample, sizeof half);
      light = from_half(half);
    } else {
      std::memcpy(&light, sample, sizeof light);
    }
    sample += place.step;
  }
}

/// Sampled by the root of light, over which the curve is nearly straight.
class SrgbCurve {
 public:
  SrgbCurve() {
    for (int step = 0; step < std::ssize(signals_); ++step)
      signals_[step] = static_cast<float>(signal_of(Transfer::srgb, std::pow(1.0 * step / steps, 2)));
  }

  float operator()(float light) const {
    const float place = std::sqrt(within_white(light)) * steps;
    const int step = static_cast<int>(place);
    return signals_[step] + (signals_[step + 1] - signals_[step]) * (place - static_cast<float>(step));
  }

 private:
  static constexpr int steps = 4096;
  std::array<float, steps + 2> signals_{};
};

std::vector<float> light_of_each_code(Transfer transfer) {
  std::vector<float> table(UINT16_MAX + 1);
  for (int code = 0; code <= UINT16_MAX; ++code)
    table[code] = static_cast<float>(light_of(transfer, 1.0 * code / UINT16_MAX) / white_of(transfer));
  return table;
}

std::uint16_t* code_row(const FrameView& view, int plane, int y) {
  return reinterpret_cast<std::uint16_t*>(view.data[plane] + std::ptrdiff_t{y} * view.pitch[plane]);
}

/// From light to signals, in place. The last row is alpha.
void unweigh_pixel(std::span<std::vector<float>> rows, int x, const SrgbCurve& curve) {
  const auto colors = rows.first(rows.size() - 1);
  float& alpha = rows.back()[x] = within_white(rows.back()[x]);
  if (alpha > 0) {
    for (auto& row : colors) row[x] = curve(row[x] / alpha);
    return;
  }
  // A glow, or an alpha channel that was left empty, gets the least alpha that shows it over black.
  for (auto& row : colors) {
    row[x] = curve(row[x]);
    alpha = std::max(alpha, row[x]);
  }
  for (auto& row : colors) row[x] = alpha > 0 ? row[x] / alpha : 0;
}

}  // namespace

bool has_float_samples(const AVFrame& picture) {
  return (av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture.format))->flags & AV_PIX_FMT_FLAG_FLOAT) !=
         0;
}

void unpack_linear_light(const AVFrame& from, const PixelFormat& pixels, const FrameView& to) {
  static const SrgbCurve curve;
  std::vector rows(pixels.components(), std::vector<float>(from.width));
  for (int y = 0; y < from.height; ++y) {
    for (int c = 0; c < pixels.components(); ++c) read_light(from, c, y, rows[c]);
    if (pixels.alpha) {
      for (int x = 0; x < from.width; ++x) unweigh_pixel(rows, x, curve);
    } else {
      for (auto& row : rows) std::ranges::transform(row, row.begin(), std::cref(curve));
    }
    for (int c = 0; c < pixels.components(); ++c) {
      std::ranges::transform(rows[c], code_row(to, c, y), [](float signal) {
        return static_cast<std::uint16_t>(static_cast<int>(2 * full_code * signal + 1) / 2);
      });
    }
  }
}

void pack_linear_light(const FrameFormat& format, const FrameView& from, AVFrame& to) {
  static const std::vector<float> of_srgb = light_of_each_code(Transfer::srgb);
  static const std::vector<float> of_pq = light_of_each_code(Transfer::pq);
  const std::vector<float>& light = format.color.is_hdr() ? of_pq : of_srgb;
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(to.format));
  const int colors = format.pixels.color_components();
  for (int c = 0; c < format.pixels.components(); ++c) {
    const int plane = layout.comp[c].plane;
    for (int y = 0; y < to.height; ++y) {
      const std::uint16_t* codes = code_row(from, c, y);
      const std::uint16_t* alpha = format.pixels.alpha ? code_row(from, colors, y) : nullptr;
      auto* row = reinterpret_cast<float*>(to.data[plane] + std::ptrdiff_t{y} * to.linesize[plane]);
      for (int x = 0; x < to.width; ++x) {
        const float opacity = alpha != nullptr ? static_cast<float>(alpha[x]) / full_code : 1;
        row[x] = c < colors ? light[codes[x]] * opacity : opacity;
      }
    }
  }
}

}  // namespace reelay

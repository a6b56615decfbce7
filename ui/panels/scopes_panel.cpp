#include <algorithm>
#include <cmath>

#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

/// Returns the plot's area.
Box draw_scope_frame(Box box, std::string_view title, std::string_view scale) {
  Box header = box.cut_top(24_dp, 2_dp);
  flow_text(header, title, {Font::small}, 8_dp);
  if (text_width(scale, Font::small) <= header.width())
    draw_text(header, scale, {Font::small, palette::faint, Align::right});
  clear_box(box, palette::stage);
  return box;
}

/// Video levels stretched to 0 to 255 leave some codes empty, which would draw as a comb.
std::array<float, 256> without_comb(const std::array<float, 256>& shares) {
  constexpr std::array weights{1.0F, 2.0F, 3.0F, 2.0F, 1.0F};
  std::array<float, 256> smooth{};
  for (int code = 0; code < 256; ++code)
    for (int tap = 0; tap < 5; ++tap) smooth[code] += weights[tap] * shares[mirror(code + tap - 2, 256)];
  return smooth;
}

void draw_histogram(const Scopes& scopes, const Box& plot) {
  constexpr std::array inks{hex_color(0xFF6464), hex_color(0x5FE08A), hex_color(0x64A0FF)};
  std::array<std::array<float, 256>, 3> channels{};
  std::ranges::transform(scopes.histogram, channels.begin(), without_comb);
  float peak = 1e-6F;
  for (const auto& channel : channels) peak = std::max(peak, std::ranges::max(channel));
  const Box area = plot.inset(3_dp, 2_dp);
  for (std::size_t channel = 0; channel < inks.size(); ++channel) {
    std::array<Vec, 256> points;
    for (std::size_t code = 0; code < points.size(); ++code) {
      // The root keeps the rest readable beside a flat area's spike.
      const float height = std::sqrt(channels[channel][code] / peak);
      points[code] = {area.min.x + area.width() * static_cast<float>(code) / 255,
                      area.max.y - area.height() * height};
      if (code > 0)
        fill({{points[code - 1].x, points[code].y}, {points[code].x, area.max.y}},
             with_alpha(inks[channel], 50));
    }
    polyline(points, with_alpha(inks[channel], 220), 1);
  }
}

}  // namespace

void draw_scopes(Workspace& space, const Box& box) {
  clear_box(box, palette::panel);
  const Region region("scopes", box);
  fill(Box(box).cut_top(1), palette::outline);
  Box row = box.inset(12_dp, 4_dp);
  row.cut_bottom(6_dp);
  const Box histogram = draw_scope_frame(row.cut_left(std::round(row.width() / 2) - 6_dp, 12_dp), "Histogram",
                                         "red, green and blue, 0 to 255");
  const Box waveform = draw_scope_frame(row, "Waveform", "luma, 0 to 100%");
  if (!space.scopes) return;
  draw_histogram(*space.scopes, histogram);
  space.waveform.draw(waveform, waveform);
  for (int quarter = 1; quarter < 4; ++quarter) {
    const float y = std::round(waveform.min.y + waveform.height() * static_cast<float>(quarter) / 4);
    fill({{waveform.min.x, y}, {waveform.max.x, y + 1}}, palette::hover);
  }
}

}  // namespace reelay::ui

#include "filters/tonemap/tonemap.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "filters/color/conversion.hpp"
#include "filters/color/hdr_curves.hpp"
#include "filters/tonemap/tonemap_settings.hpp"

namespace reelay {
namespace {

/// HLG's reference display, and the most common mastering display for PQ.
constexpr double usual_peak = 1000;
constexpr double usual_white = 203;

ColorRows to_bt709_from(Primaries primaries) {
  if (primaries == Primaries::bt709) return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  if (primaries == Primaries::p3)
    return {{{1.224940F, -0.224940F, 0}, {-0.042057F, 1.042057F, 0}, {-0.019638F, -0.078636F, 1.098274F}}};
  return {{{1.660491F, -0.587641F, -0.072850F},
           {-0.124550F, 1.132900F, -0.008350F},
           {-0.018151F, -0.100579F, 1.118730F}}};
}

/// The polynomial that meets the curve at Chebyshev's nodes between `from` and `to`, which is nearly the
/// best.
template <std::size_t Terms>
std::array<float, Terms> polynomial_through(auto curve, double from, double to) {
  std::array<double, Terms> nodes{};
  std::array<double, Terms> terms{};
  for (std::size_t i = 0; i < Terms; ++i) {
    nodes[i] =
        std::lerp(from, to, (1 - std::cos((static_cast<double>(i) + 0.5) * std::numbers::pi / Terms)) / 2);
    terms[i] = curve(nodes[i]);
  }
  // Newton's divided differences, which are then multiplied out.
  for (std::size_t order = 1; order < Terms; ++order) {
    for (std::size_t i = Terms - 1; i >= order; --i)
      terms[i] = (terms[i] - terms[i - 1]) / (nodes[i] - nodes[i - order]);
  }
  for (std::size_t node = Terms - 1; node-- > 0;) {
    for (std::size_t i = node; i + 1 < Terms; ++i) terms[i] -= nodes[node] * terms[i + 1];
  }
  std::array<float, Terms> rounded{};
  std::ranges::transform(terms, rounded.begin(), [](double term) { return static_cast<float>(term); });
  return rounded;
}

/// PQ's light is then right to 0.12%, or in the dark to a seventh of an SDR code, and HLG's to 0.001%.
TonemapSettings tonemap_settings(const ColorTags& hdr, double white, std::span<const float> curves) {
  TonemapSettings settings{.to_bt709 = to_bt709_from(hdr.primaries), .is_hlg = hdr.transfer == Transfer::hlg};
  // Below a half, HLG is a plain square. PQ bends ever more sharply towards 0, where no screen shows it.
  settings.knee = settings.is_hlg ? 0.5F : 0;
  const auto factor = [&](double above) {
    const double signal = settings.knee + above;
    return std::sqrt(settings.is_hlg ? hlg_to_scene(signal) : pq_to_light(signal) / white) / signal;
  };
  settings.factor =
      polynomial_through<TonemapSettings::terms>(factor, settings.is_hlg ? 0 : 0.02, 1 - settings.knee);
  for (int entry = 0; entry < Octaves::entries && curves[TonemapSettings::compression + entry] == 1; ++entry)
    settings.uncompressed = Octaves::start_of(entry);
  return settings;
}

std::shared_ptr<const std::vector<float>> tonemap_curves(bool is_hlg, double peak, double white) {
  auto table = std::make_shared<std::vector<float>>();
  const auto append = [&](auto curve) {
    for (int entry = 0; entry < Octaves::entries; ++entry) {
      const double start = Octaves::start_of(entry);
      table->push_back(static_cast<float>(curve(start, (start + Octaves::start_of(entry + 1)) / 2)));
    }
  };
  // For the entry's start, so that nothing at or above the peak falls short of white.
  append([&](double start, double /*middle*/) {
    const double nits = start * TonemapSettings::most_light * white;
    return compressed_light(nits, peak, white) / nits;
  });
  // The inverse of BT.1886, with black and white exact.
  append([](double start, double middle) {
    return start == Octaves::least ? 0 : std::min(std::pow(middle, 1 / 2.4), 1.0);
  });
  if (is_hlg) append([&](double /*start*/, double middle) { return hlg_system_gain(middle, peak) / white; });
  return table;
}

Picture mapped(PassList& passes, const Picture& input, double peak, double white) {
  const ColorTags& hdr = input.format.color;
  if (!hdr.is_hdr()) return input;
  const bool is_hlg = hdr.transfer == Transfer::hlg;
  if (peak == 0) peak = is_hlg || hdr.peak_nits == 0 ? usual_peak : std::min(hdr.peak_nits, 10'000);
  peak = std::max(peak, white);

  FrameFormat sdr = input.format;
  sdr.pixels.depth = 8;
  sdr.color = {Matrix::bt709, Range::limited, Primaries::bt709, Transfer::bt709, hdr.siting_x, hdr.siting_y};
  if (sdr.pixels.model == Model::rgb)
    sdr.color = {Matrix::rgb, Range::full, Primaries::bt709, Transfer::bt709};
  const auto curves = tonemap_curves(is_hlg, peak, white);
  return through_rgb(passes, input, sdr,
                     {.name = "tonemap",
                      .settings = PackedSettings::of(tonemap_settings(hdr, white, *curves)),
                      .table = curves,
                      .wants_dither = true});
}

Picture add_tonemap(PassList& passes, const Step& step, const Picture& input) {
  return mapped(passes, input, step.number("peak"), step.number("white"));
}

std::string_view tonemap_advice(const FrameFormat& result) {
  return result.color.is_hdr()
             ? "the input is HDR and stays so; the filter tonemap makes it SDR, which every screen shows"
             : "";
}

}  // namespace

Picture tone_mapped(PassList& passes, const Picture& input) { return mapped(passes, input, 0, usual_white); }

FilterDescriptor tonemap_filter() {
  return {.name = "tonemap",
          .help = "Makes HDR (PQ or HLG) 8-bit BT.709 SDR, and leaves SDR alone",
          .example = "tonemap",
          .parameters = {{"peak",
                          "The brightest light in the input, in nits; 0 takes it from the file, else 1000",
                          NumberKind{0, 10'000, 4000}, 0.0},
                         {"white",
                          "The light that SDR's white stands for, in nits; less gives a brighter picture",
                          NumberKind{50, 1000, 400}, usual_white}},
          .add_passes = add_tonemap,
          .advice = tonemap_advice,
          .takes_any_size = true};
}

}  // namespace reelay

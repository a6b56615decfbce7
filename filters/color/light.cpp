#include "filters/color/light.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/assert.hpp"
#include "filters/color/conversion.hpp"
#include "filters/color/hdr_curves.hpp"
#include "filters/color/light_settings.hpp"

namespace reelay {
namespace {

constexpr double sdr_white_nits = 203;
constexpr double hlg_peak_nits = 1000;
constexpr double hlg_gamma = 1.2;  // At that peak.
constexpr double pq_peak_nits = 10'000;

/// The chromaticities of red, green and blue, from ITU-T H.273. All are taken with D65 for white.
struct KnownPrimaries {
  int code;
  Chromaticities corners;
};
constexpr auto known_primaries = std::to_array<KnownPrimaries>({
    {1, {{{0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}}}},
    {4, {{{0.670, 0.330}, {0.210, 0.710}, {0.140, 0.080}}}},
    {5, {{{0.640, 0.330}, {0.290, 0.600}, {0.150, 0.060}}}},
    {6, {{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}}},
    {7, {{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}}},
    {9, {{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}}},
    {11, {{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}},
    {12, {{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}},
    {22, {{{0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}}}},
});

std::optional<Chromaticities> known_corners(const ColorTags& color) {
  Primaries primaries = color.primaries;
  if (primaries == Primaries::unspecified)
    primaries = color.is_hdr() || color.matrix == Matrix::bt2020 ? Primaries::bt2020 : Primaries::bt709;
  const auto* known = std::ranges::find(known_primaries, static_cast<int>(primaries), &KnownPrimaries::code);
  return known != known_primaries.end() ? std::optional(known->corners) : std::nullopt;
}

Chromaticities corners_of(PassList& passes, const ColorTags& color) {
  if (const auto corners = known_corners(color)) return *corners;
  passes.note(
      fmt::format("the primaries numbered {} are taken as BT.709's", static_cast<int>(color.primaries)));
  return known_primaries[0].corners;
}

/// Of the curves that are a pure power. A camera's curve stands for the screen's, which is BT.1886.
double gamma_of(Transfer transfer) {
  constexpr auto gamma22 = static_cast<Transfer>(4);
  constexpr auto gamma28 = static_cast<Transfer>(5);
  return transfer == Transfer::linear ? 1 : transfer == gamma22 ? 2.2 : transfer == gamma28 ? 2.8 : 2.4;
}

/// From one curve's luminance to that of an HDR curve, for the same light on a screen.
double luminance_in(Transfer to, Transfer from, double luminance) {
  const double nits = from == Transfer::hlg  ? luminance * hlg_system_gain(luminance, hlg_peak_nits)
                      : from == Transfer::pq ? luminance * pq_peak_nits
                                             : luminance * sdr_white_nits;
  return to == Transfer::pq ? nits / pq_peak_nits : std::pow(nits / hlg_peak_nits, 1 / hlg_gamma);
}

std::shared_ptr<const std::vector<float>> light_curves(Transfer from, Transfer to) {
  constexpr int steps = LightSettings::curve_steps;
  auto table = std::make_shared<std::vector<float>>();
  const auto append = [&](auto curve) {
    for (int step = 0; step <= steps; ++step) table->push_back(static_cast<float>(curve(1.0 * step / steps)));
  };
  append([&](double signal) { return light_of(from, signal); });
  append([&](double root) {
    const double luminance = std::pow(std::max(root, 1.0 / steps), 4);
    return luminance_in(to, from, luminance) / luminance;
  });
  append([&](double root) { return signal_of(to, std::pow(root, 4)); });
  return table;
}

bool is_usual_sdr(const ColorTags& color) { return !color.is_hdr() && color.transfer != Transfer::linear; }

using Triple = std::array<double, 3>;

double weighted(const Triple& weights, const Triple& color) {
  return std::inner_product(weights.begin(), weights.end(), color.begin(), 0.0);
}

/// What light_color.inl makes of one colour of BT.709, from 0 to 1.
Triple relit(Triple color, const ColorTags& to) {
  const ColorTags from{.primaries = Primaries::bt709, .transfer = Transfer::bt709};
  if (!to.is_hdr() && !differs_in_light(from, to)) return color;
  const Chromaticities& bt709 = known_primaries[0].corners;
  const ColorTransform to_primaries = change_of_primaries(bt709, known_corners(to).value_or(bt709));
  Triple light{};
  std::ranges::transform(color, light.begin(),
                         [&](double signal) { return light_of(from.transfer, signal); });
  for (int c = 0; c < 3; ++c) color[c] = weighted(to_primaries.gain[c], light);
  const double luminance = weighted({0.2627, 0.678, 0.0593}, color);
  const double gain =
      to.is_hdr() && luminance > 0 ? luminance_in(to.transfer, from.transfer, luminance) / luminance : 1;
  for (double& channel : color)
    channel = signal_of(is_usual_sdr(to) ? from.transfer : to.transfer, std::clamp(channel * gain, 0.0, 1.0));
  return color;
}

}  // namespace

double light_of(Transfer transfer, double signal) {
  if (transfer == Transfer::pq) return pq_to_light(signal) / pq_peak_nits;
  if (transfer == Transfer::hlg) return hlg_to_scene(signal);
  if (transfer != Transfer::srgb) return std::pow(signal, gamma_of(transfer));
  return signal <= 0.04045 ? signal / 12.92 : std::pow((signal + 0.055) / 1.055, 2.4);
}

double signal_of(Transfer transfer, double light) {
  if (transfer == Transfer::pq) return light_to_pq(light * pq_peak_nits);
  if (transfer == Transfer::hlg) return scene_to_hlg(light);
  if (transfer != Transfer::srgb) return std::pow(light, 1 / gamma_of(transfer));
  return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

double white_of(Transfer transfer) { return transfer == Transfer::pq ? sdr_white_nits / pq_peak_nits : 1; }

bool has_wide_gamut(const ColorTags& color) {
  constexpr auto cinema_p3 = static_cast<Primaries>(11);
  return color.primaries == Primaries::bt2020 || color.primaries == Primaries::p3 ||
         color.primaries == cinema_p3;
}

bool differs_in_light(const ColorTags& from, const ColorTags& to) {
  if (to.primaries == Primaries::unspecified) return false;
  return (from.primaries != to.primaries && (has_wide_gamut(from) || has_wide_gamut(to))) ||
         (from.transfer != to.transfer && !(is_usual_sdr(from) && is_usual_sdr(to)));
}

ColorTags for_srgb_screen(ColorTags color) {
  if (color.is_hdr() || (!has_wide_gamut(color) && is_usual_sdr(color))) return color;
  color.primaries = Primaries::bt709;
  color.transfer = Transfer::srgb;
  return color;
}

std::array<float, 4> codes_of(const FrameFormat& format, const std::array<int, 3>& rgb) {
  const Triple color = relit({rgb[0] / 255.0, rgb[1] / 255.0, rgb[2] / 255.0}, format.color);
  const ColorTransform encode = encoding(format);
  std::array<float, 4> codes{};
  codes.fill(static_cast<float>(format.pixels.max_code()));
  for (int c = 0; c < format.pixels.color_components(); ++c) {
    const double code = encode.offset[c] + weighted(encode.gain[c], color);
    codes[c] = std::min(codes[c], static_cast<float>(std::round(code)));
  }
  return codes;
}

Picture relit(PassList& passes, const Picture& input, const FrameFormat& target) {
  const ColorTags& from = input.format.color;
  const ColorTags& to = target.color;
  REELAY_ASSERT(to.is_hdr() || !from.is_hdr());
  const Chromaticities old_corners = corners_of(passes, from);
  const Chromaticities new_corners = corners_of(passes, to);
  const Transfer transfer = is_usual_sdr(from) && is_usual_sdr(to) ? from.transfer : to.transfer;
  if (old_corners == new_corners && transfer == from.transfer) return converted(passes, input, target);

  // The body keeps the layout. If that is not the target's, it leaves room for the conversion's rounding.
  FrameFormat between = input.format;
  between.pixels.depth = target.pixels.depth;
  between.color = to;
  between.color.siting_x = from.siting_x;
  between.color.siting_y = from.siting_y;
  if (input.format.pixels.model != target.pixels.model) {
    between.pixels.depth = 16;
    between.color.matrix = from.matrix;
    between.color.range = from.range;
  }
  const LightSettings settings{rows_of(change_of_primaries(old_corners, new_corners)),
                               to.is_hdr() && transfer != from.transfer};
  const ColorBody body{"light", PackedSettings::of(settings), light_curves(from.transfer, transfer)};
  return converted(passes, through_rgb(passes, input, between, body), target);
}

}  // namespace reelay

#include "filters/tonemap/tonemap.hpp"

#include <algorithm>
#include <cmath>

#include "filters/color/conversion.hpp"
#include "filters/color/hdr_curves.hpp"
#include "filters/tonemap/tonemap_settings.hpp"

namespace reelay {
namespace {

/// HLG's reference display, and the most common mastering display for PQ.
constexpr double usual_peak = 1000;
constexpr double usual_white = 203;

RgbCoding::Rows to_bt709_from(Primaries primaries) {
  if (primaries == Primaries::bt709) return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  if (primaries == Primaries::p3)
    return {{{1.224940F, -0.224940F, 0}, {-0.042057F, 1.042057F, 0}, {-0.019638F, -0.078636F, 1.098274F}}};
  return {{{1.660491F, -0.587641F, -0.072850F},
           {-0.124550F, 1.132900F, -0.008350F},
           {-0.018151F, -0.100579F, 1.118730F}}};
}

std::shared_ptr<const std::vector<float>> tonemap_curves(bool is_hlg, double peak, double white) {
  auto table = std::make_shared<std::vector<float>>();
  const auto append = [&](auto curve) {
    for (int step = 0; step <= TonemapSettings::curve_steps; ++step)
      table->push_back(static_cast<float>(curve(1.0 * step / TonemapSettings::curve_steps)));
  };
  append([&](double signal) { return is_hlg ? hlg_to_scene(signal) : pq_to_light(signal) / white; });
  append([&](double root) { return hlg_system_gain(root * root, peak) / white; });
  append([&](double root) {
    const double nits = std::pow(root, 4) * peak;
    return root == 0 ? 1 : compressed_light(nits, peak, white) / nits;
  });
  append([](double root) { return std::pow(root, 2 / 2.4); });  // The inverse of BT.1886.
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
  const auto settings = [&](const RgbCoding& coding) {
    return PackedSettings::of(
        TonemapSettings{coding, to_bt709_from(hdr.primaries), static_cast<float>(white / peak), is_hlg});
  };
  return through_rgb(passes, input, sdr, {"tonemap", settings, tonemap_curves(is_hlg, peak, white)});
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

#include "filters/color/hdr_curves.hpp"

#include <algorithm>
#include <cmath>

namespace reelay {
namespace {

// Named as in BT.2100.
namespace pq {
constexpr double m1 = 2610.0 / 16384;
constexpr double m2 = 2523.0 / 32;
constexpr double c1 = 3424.0 / 4096;
constexpr double c2 = 2413.0 / 128;
constexpr double c3 = 2392.0 / 128;
constexpr double peak = 10'000;
}  // namespace pq

namespace hlg {
constexpr double a = 0.17883277;
constexpr double b = 1 - 4 * a;
constexpr double c = 0.55991073;
}  // namespace hlg

}  // namespace

double pq_to_light(double signal) {
  const double power = std::pow(signal, 1 / pq::m2);
  return pq::peak * std::pow(std::max(power - pq::c1, 0.0) / (pq::c2 - pq::c3 * power), 1 / pq::m1);
}

double light_to_pq(double nits) {
  const double power = std::pow(nits / pq::peak, pq::m1);
  return std::pow((pq::c1 + pq::c2 * power) / (1 + pq::c3 * power), pq::m2);
}

double hlg_to_scene(double signal) {
  return signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - hlg::c) / hlg::a) + hlg::b) / 12;
}

double scene_to_hlg(double light) {
  return light <= 1.0 / 12 ? std::sqrt(3 * light) : hlg::a * std::log(12 * light - hlg::b) + hlg::c;
}

double hlg_system_gain(double scene_luminance, double peak) {
  const double gamma = std::max(1.0, 1.2 + 0.42 * std::log10(peak / 1000));
  return peak * std::pow(scene_luminance, gamma - 1);
}

double compressed_light(double nits, double source_peak, double target_peak) {
  const double top = light_to_pq(source_peak);
  const double limit = light_to_pq(target_peak) / top;
  const double knee = std::max(0.0, 1.5 * limit - 0.5);
  const double level = std::min(light_to_pq(nits) / top, 1.0);
  if (limit >= 1 || level <= knee) return std::min(nits, target_peak);
  const double t = (level - knee) / (1 - knee);
  const double rise = t * t * (3 - 2 * t);
  return pq_to_light(top * (std::lerp(knee, limit, rise) + t * (1 - t) * (1 - t) * (1 - knee)));
}

}  // namespace reelay

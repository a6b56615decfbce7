#pragma once

// The curves of ITU-R BT.2100 and BT.2390. Signals run from 0 to 1, and light is in nits.
namespace reelay {

double pq_to_light(double signal);
double light_to_pq(double nits);

/// Scene light, from 0 to 1.
double hlg_to_scene(double signal);
double scene_to_hlg(double light);
/// What scene light is multiplied by on a display of that peak, given its luminance.
double hlg_system_gain(double scene_luminance, double peak);

/// BT.2390's EETF: unchanged up to a knee, then a spline in PQ that brings `source_peak` down to
/// `target_peak`.
double compressed_light(double nits, double source_peak, double target_peak);

}  // namespace reelay

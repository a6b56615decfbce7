#pragma once

namespace reelay {

struct DenoiseSettings {
  static constexpr int earlier_frames = 3;

  float variance = 0;  ///< Of the noise, in codes squared.
  float per_variance = 0;
  float max_code = 0;
};

}  // namespace reelay

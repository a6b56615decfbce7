#pragma once

#include <cstdint>
#include <string>

namespace reelay::ui {

struct StreamFigures {
  std::string label;  ///< Without its secrets.
  double seconds = 0;
  double bits_per_second = 0;  ///< Lately. It is 0 while the server takes nothing.
  std::int64_t dropped = 0;    ///< Frames, by the network and on the way to the encoder.
  std::int64_t reconnections = 0;
};

}  // namespace reelay::ui

#pragma once

namespace reelay {

struct OverSettings {
  float clear = 0;  ///< The code that the top has been faded to where it is transparent.
  float max_code = 0;
};

}  // namespace reelay

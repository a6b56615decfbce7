#pragma once

namespace reelay {

/// The table has an entry for each code up to this one.
struct CurveSettings {
  float max_code = 0;
};

}  // namespace reelay

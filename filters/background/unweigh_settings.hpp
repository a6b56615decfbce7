#pragma once

namespace reelay {

struct UnweighSettings {
  float max_code = 0;
};

}  // namespace reelay

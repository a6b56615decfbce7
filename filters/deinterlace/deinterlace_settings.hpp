#pragma once

namespace reelay {

struct DeinterlaceSettings {
  int first_parity = 0;  ///< Of the rows that were shot first.
  float max_code = 0;
};

}  // namespace reelay

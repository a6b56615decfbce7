#pragma once

namespace reelay {

struct DeinterlaceSettings {
  int first_parity = 0;  ///< Of the rows that were shot first.
  int field_mask = 0;    ///< 1 if `FramePosition::field` picks the field to keep; 0 to keep the first.
  float max_code = 0;
};

}  // namespace reelay

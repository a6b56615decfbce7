#pragma once

namespace reelay {

struct RoomWeightSettings {
  /// Above 0, so that a blur has a result deep inside a person too.
  float least = 0;
};

}  // namespace reelay

#pragma once

namespace reelay {

struct MatteSettings {
  float max_code = 0;
  /// The ground shows only where nothing of the picture is kept, and is not blended with it. That is for
  /// colours under straight alpha.
  bool cuts = false;
};

}  // namespace reelay

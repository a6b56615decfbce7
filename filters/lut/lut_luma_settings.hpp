#pragma once

#include "filters/lut/lut_settings.hpp"

namespace reelay {

using LutLumaSettings = LutSettings::Grid;

}  // namespace reelay

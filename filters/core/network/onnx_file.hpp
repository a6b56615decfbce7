#pragma once

#include <string_view>

#include "filters/core/network/network.hpp"

namespace reelay {

/// Throws an input error with the cause alone if the ONNX file is damaged or unsupported.
Network parse_onnx(std::string_view bytes);

}  // namespace reelay

#pragma once

#include <gmock/gmock.h>

#include <numeric>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "filters/core/network/network.hpp"

namespace reelay {

/// 0, 1, 2 and so on, so that each weight tells where the file had it.
inline std::vector<float> counting(std::size_t count) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), 0.0F);
  return values;
}

inline std::vector<NetworkLayer::Kind> kinds_of(const Network& network) {
  std::vector<NetworkLayer::Kind> kinds;
  for (const NetworkLayer& layer : network.layers) kinds.push_back(layer.kind);
  return kinds;
}

/// For an action that throws an input error with these words.
inline auto is_refused_for(const std::string& cause) {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::fault, Fault::input),
                                               testing::Property(&Error::what, testing::HasSubstr(cause))));
}

}  // namespace reelay

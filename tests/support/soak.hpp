#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "pipeline/backend.hpp"

namespace reelay::test {

/// Runs a pipeline under random edits, mode and lane switches and format changes, first with plain chains and
/// then with history, rates and further pictures, and checks every frame's digest. REELAY_SOAK_FRAMES sets
/// the length; from 20,000 on, the memory of the host and `device_bytes` must also stay flat.
void soak(const std::shared_ptr<Backend>& backend, const std::function<std::size_t()>& device_bytes);

}  // namespace reelay::test

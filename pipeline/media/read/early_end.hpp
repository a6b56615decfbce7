#pragma once

#include <cstdint>

#include "pipeline/media/read/container_input.hpp"

namespace reelay {

/// How many packets the index places beyond the end of the file.
std::int64_t packets_beyond_end(const ContainerInput& container);

/// Whether a container that has been read to its end lacks a part that its structure promises. A duration
/// proves nothing, since whole files have wrong ones. `last_position` is where its last packet begins.
bool is_cut_short(const ContainerInput& container, std::int64_t last_position);

}  // namespace reelay

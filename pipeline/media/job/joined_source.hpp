#pragma once

#include <span>

#include "pipeline/media/job/open_source.hpp"

namespace reelay {

/// Opens inputs as one source, whose frames bring a frame of each. It has the fastest one's rate, the longest
/// one's length and the first one's sound, and runs in real time if any is live.
///
/// Throws as `open_source` does for a file. A camera or a stream that is not there is retried, unless no
/// input is there.
OpenedSource open_joined(std::span<const InputName> inputs, const ReaderOptions& options,
                         const std::shared_ptr<Backend>& backend, const Notify& notify,
                         const std::stop_token& stop = {});

}  // namespace reelay

#pragma once

#include "pipeline/media/job/convert_job.hpp"

namespace reelay {

/// The life of a worker process: runs `job` on each task that arrives on standard input, which is the socket
/// from `start_worker_process`. The process dies with the batch that started it.
void serve_batch(const ConvertJob& job, const BackendOptions& backend_options);

}  // namespace reelay

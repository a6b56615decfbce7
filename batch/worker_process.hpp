#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "batch/worker.hpp"

namespace reelay {

/// Starts `command`, which must call `serve_batch`, and waits until it is ready. Its crash costs one file.
/// So does a hang: it is killed when it has written no frame for `patience`.
/// `notify` hears which back end it took.
std::unique_ptr<Worker> start_worker_process(const std::vector<std::string>& command,
                                             std::chrono::duration<double> patience, const Notify& notify,
                                             const std::stop_token& stop);

}  // namespace reelay

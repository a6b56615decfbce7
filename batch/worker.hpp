#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "batch/outcome.hpp"
#include "pipeline/media/job/convert_job.hpp"

namespace reelay {

struct Task {
  std::string input;
  std::string output;
  bool try_nvdec = false;  ///< Where the GPU can decode the file, and gives the same pixels.
};

using TaskProgress = std::function<void(const ConvertProgress&)>;

/// Converts one file after another, with settings of its own. For one thread, which must outlive it.
class Worker {
 public:
  virtual ~Worker() = default;

  /// Gives `converted` or `failed`, and `pending` after a stop. After a stop or a runtime failure the worker
  /// is only fit to be destroyed, and writes nothing more.
  virtual Outcome convert(const Task& task, const TaskProgress& progress, const std::stop_token& stop) = 0;
};

/// A place in the crew. When its worker is replaced, the new one takes the same place.
struct Seat {
  int device = 0;
  bool try_nvdec = false;
};

/// Throws if no worker can run there.
using WorkerFactory = std::function<std::unique_ptr<Worker>(const Seat& seat, const std::stop_token& stop)>;

}  // namespace reelay

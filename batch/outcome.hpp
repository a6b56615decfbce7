#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace reelay {

enum class FileState : std::uint8_t {
  pending,  ///< Still to do.
  converted,
  unchanged,  ///< Finished by an earlier or an overlapping run.
  growing,    ///< The input is still being written, and is left for the next run.
  busy,       ///< Another run is at work on it.
  failed,
};

std::string_view to_string(FileState state);

/// What became of one file of a batch.
struct Outcome {
  FileState state = FileState::pending;
  int status = 0;     ///< As `convert` would exit. A file from a damaged input is written, and yet not 0.
  std::string cause;  ///< Of the failure or the damage.
  std::int64_t frames = 0;
  bool from_record = false;  ///< Nothing was tried in this run.

  // The rest is known only of a file that one of this run's workers had.
  bool encoder_busy = false;  ///< It failed because the GPU takes no further encoder for now.
  double seconds = 0;
  std::string backend;
  std::string decoder;
  int device = 0;
  std::int64_t instantiations = 0;   ///< Of CUDA graphs; none if the worker's graphs were only updated.
  std::vector<std::string> notices;  ///< Also, from a record, those that are warnings.
};

/// Whether a notice says that the output may show what was meant to be hidden.
bool is_warning(std::string_view notice);

Outcome failed_outcome(Fault fault, std::string cause);
/// With the fault of an `Error`, or else as a runtime failure.
Outcome failed_outcome(const std::exception& error);

/// The exit status of a whole batch: the lowest that is not 0, so that 1 says that a retry may help.
int batch_status(const std::vector<Outcome>& outcomes);

}  // namespace reelay

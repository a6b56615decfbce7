#pragma once

#include <cstdint>
#include <vector>

#include "batch/worker.hpp"

namespace reelay {

/// What a batch may use of this machine.
struct Machine {
  int cores = 1;
  std::int64_t memory_bytes = 0;
  std::vector<int> devices;  ///< GPUs.
};

/// Within this process's CPU affinity and its control group's limit on memory.
Machine survey_machine(std::vector<int> devices);

/// `jobs` seats that go round the GPUs; for 0, as many as the machine has room for.
/// With `share_decoders`, three in four seats of each GPU decode there.
std::vector<Seat> plan_crew(const Machine& machine, int jobs, bool share_decoders);

}  // namespace reelay

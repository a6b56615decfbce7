#pragma once

#include <optional>
#include <span>
#include <string>

namespace reelay {

/// Slurm's own default is one CPU, on which a conversion crawls. This is 8, or what the smallest node of the
/// job's partition has, as `sinfo` tells. Nothing if the options or sbatch's variables already say how many.
std::optional<int> default_cpus_per_task(std::span<const std::string> sbatch_options);

}  // namespace reelay

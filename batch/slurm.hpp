#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "batch/runner.hpp"

namespace reelay {

struct SlurmRequest {
  int shards = 0;
  std::vector<std::string> sbatch_options;  ///< Such as "--partition=gpu".
  std::vector<std::string> command;         ///< A batch without its `--shard` and `--list`.
  std::vector<std::string> listed_inputs;   ///< Saved for the tasks, since the list may have been a pipe.
};

struct SlurmArray {
  std::string id;
  std::string cluster;           ///< Empty for the one at hand. Each cluster counts its own ids.
  std::filesystem::path folder;  ///< Holds the job script and the tasks' logs.
};

/// A script whose every task runs its shard. Each word of the command stays one word of text.
std::string slurm_script(const std::vector<std::string>& command, int shards);

/// Submits the shards as one job array, which runs in the current folder. Throws with sbatch's complaint.
SlurmArray submit_to_slurm(const SlurmRequest& request, const Ledger& ledger);

/// Waits until the array has left the queue, and fills in the `pending` outcomes from the tasks' records.
/// A cancel cancels the array too.
void await_slurm(const SlurmArray& array, const BatchPlan& plan, const Ledger& ledger,
                 const BatchHooks& hooks, std::vector<Outcome>& outcomes);

}  // namespace reelay

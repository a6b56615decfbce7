#pragma once

#include <string>
#include <vector>

#include "app/progress.hpp"
#include "batch/runner.hpp"

namespace reelay {

struct BatchReport {
  const BatchSources& sources;
  BatchPlan plan;
  std::vector<Outcome> outcomes;  ///< One for each item of the plan.
  bool dry_run = false;
  std::string slurm_job;
  int status = 0;
};

Progress batch_progress(const BatchProgress& progress);

/// Notices go to standard error. The result is the summary, with each failure and its cause, or JSON.
void print_batch_report(const BatchReport& report, bool json);

}  // namespace reelay

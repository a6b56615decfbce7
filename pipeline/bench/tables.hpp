#pragma once

#include <string>
#include <vector>

#include "pipeline/bench/results.hpp"

namespace reelay {

/// The first row holds the headings.
using Table = std::vector<std::vector<std::string>>;

/// What the figures mean and where they were taken, a sentence to a line.
std::vector<std::string> method_lines(const BenchResults& results);
std::string title_of(const WorkloadResult& workload);
/// The GPU's races and graph costs where there are any, then the CPU.
std::vector<Table> tables_of(const WorkloadResult& workload);

/// All of it, for a terminal.
std::string to_text(const BenchResults& results);

}  // namespace reelay

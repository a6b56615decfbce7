#pragma once

#include "pipeline/bound_job.hpp"

namespace reelay {

/// Narrow enough for its rows to stay in cache, small enough to keep the threads busy, and large enough that
/// the halo costs little.
Size cpu_tile_size(const BoundJob& bound, int threads);

/// Writes that part of the job's output, with the best instruction set at hand. Its corner is a multiple of
/// `cpu_tile_size`. Any number of threads may call this at once.
void run_cpu_tile(const BoundJob& bound, const Box& box);

/// "AVX2".
const char* instruction_set_in_use();

}  // namespace reelay

#pragma once

#include <string>

#include "pipeline/bench/results.hpp"

namespace reelay {

/// One HTML page with plots and tables that needs no other file.
std::string to_html(const BenchResults& results);

}  // namespace reelay

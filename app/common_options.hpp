#pragma once

#include "app/options.hpp"
#include "pipeline/pipeline.hpp"

// The options that several commands share.
namespace reelay {

/// `-f` and `--preset`, which join in the order given. The chain keeps its value if neither is.
void declare_chain(OptionList& options, Chain& chain);
/// `--backend`, `--device` and `--threads`, which begin the heading "Processing".
void declare_backend(OptionList& options, BackendOptions& backend);
/// `--json`.
void declare_json(OptionList& options, bool& json);

}  // namespace reelay

#pragma once

#include "app/options.hpp"
#include "pipeline/pipeline.hpp"

// The options that several commands share.
namespace reelay {

/// `-f` and `--preset`. The chain keeps its value if neither is given.
void declare_chain(OptionList& options, Chain& chain);
/// `--backend`, `--device` and `--threads`.
void declare_backend(OptionList& options, BackendOptions& backend);
/// `--mode`, `--fuse` and `--lanes`, under the same heading as `declare_backend`.
void declare_scheduling(OptionList& options, Settings& settings);
/// `--json`.
void declare_json(OptionList& options, bool& json);

}  // namespace reelay

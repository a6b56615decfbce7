#pragma once

#include "app/options.hpp"
#include "pipeline/pipeline.hpp"

// The options that several commands share.
namespace reelay {

enum class MissingModels : std::uint8_t { refuse, allow };

/// Makes the filters read their files, so that a bad one shows before any work.
void check_filter_files(const Chain& chain, MissingModels missing = MissingModels::refuse);
/// `-f` and `--preset`, which join in the order given. The chain keeps its value if neither is.
void declare_chain(OptionList& options, Chain& chain, MissingModels missing = MissingModels::refuse);
/// `--backend`, `--device` and `--threads`, which begin the heading "Processing".
void declare_backend(OptionList& options, BackendOptions& backend);
/// `--json`.
void declare_json(OptionList& options, bool& json);

}  // namespace reelay

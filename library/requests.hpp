#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pipeline/media/job/job_options.hpp"
#include "reelay/files.hpp"

// From what a caller asks for to what the layers take. All of these throw usage errors.
namespace reelay {

std::shared_ptr<Backend> open_processor(const Options& options);

/// Chain text, or else a preset's name or file.
Chain chain_or_preset(std::string_view text, const Notify& notify);

/// The same input, under a name that no change of the working folder affects.
std::string anchored(const std::string& input);

/// It has no output yet.
ConvertJob job_for(const std::vector<std::string>& inputs, std::string_view chain, const Options& options);

/// Each must be one that `is_offered`.
void set_named_options(ConvertJob& job, const NamedOptions& options, bool (*is_offered)(const JobOption&));

}  // namespace reelay

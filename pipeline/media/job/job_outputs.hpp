#pragma once

#include <memory>
#include <vector>

#include "pipeline/media/job/convert_job.hpp"

namespace reelay {

using JobOutputs = std::vector<std::shared_ptr<JobOutput>>;

/// `output`, and the further ones. A ladder's sizes are not among them.
std::vector<OutputName> given_outputs(const ConvertJob& job);

/// One for each of `output_names`.
JobOutputs open_outputs(const ConvertJob& job, const OpenedSource& input, const Notify& notify);

/// Throws a usage error for outputs that do not go with each other, the ladder or the input.
void refuse_unfit_outputs(const ConvertJob& job);

/// The job's, but for y4m beside an encoded output without those that only an encoder takes.
EncoderOptions options_for_output(const ConvertJob& job, const OutputName& output);

}  // namespace reelay

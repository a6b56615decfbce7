#pragma once

#include "app/json.hpp"
#include "pipeline/media/job/convert_job.hpp"

// The JSON of things that several commands report. Field names are a promise: see docs/usage.md.
namespace reelay {

Json format_json(const FrameFormat& format);
Json input_json(const InputName& name, const InputFacts& input);
Json outputs_json(const ConvertJob& job, const std::vector<OutputFacts>& outputs);
Json conversion_json(const ConvertJob& job, const Backend& backend, const ConvertReport& report, int status);

}  // namespace reelay

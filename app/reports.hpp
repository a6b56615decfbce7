#pragma once

#include "app/json.hpp"
#include "pipeline/media/convert_job.hpp"

// The JSON of things that several commands report. Field names are a promise: see docs/usage.md.
namespace reelay {

/// The exit status of a conversion that wrote all that it could read of a damaged input.
inline constexpr int damaged_input_status = 4;

Json format_json(const FrameFormat& format);
Json input_json(const std::string& name, const InputFacts& input);
Json output_json(const std::string& name, const OutputFacts& output);
Json conversion_json(const ConvertJob& job, const Backend& backend, const ConvertReport& report);

}  // namespace reelay

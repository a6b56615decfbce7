#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "pipeline/media/read/reader.hpp"
#include "pipeline/media/write/writer.hpp"
#include "pipeline/pipeline.hpp"

namespace reelay {

struct OpenedSource;

struct ConvertJob {
  InputName input;
  OutputName output;
  Settings settings;
  ReaderOptions reader;
  EncoderOptions encoder;
  std::vector<int>
      ladder;  ///< Heights. With any, there is an output for each, as `ladder_outputs` names them.
  std::map<int, std::int64_t> rung_bitrates;  ///< By height, for those that have their own.
  std::vector<OutputName> further_outputs;    ///< Written at the same time, with the same options.
  std::vector<InputName> further_inputs;      ///< For a chain that joins inputs.
};

std::vector<InputName> input_names(const ConvertJob& job);
bool has_sequence_input(const ConvertJob& job);

/// Opens the job's input, or all as one if its chain joins them. Throws as `open_source` does.
OpenedSource open_inputs(const ConvertJob& job, const std::shared_ptr<Backend>& backend, const Notify& notify,
                         const std::stop_token& stop = {});

/// Each output, or each size of it, in the order of a report's `outputs`.
std::vector<OutputName> output_names(const ConvertJob& job);

struct ConvertProgress {
  std::int64_t frames = 0;         ///< Written so far.
  std::optional<double> fraction;  ///< From 0 to 1, if the input's length is known.
  Clock::duration elapsed{};
};

struct ConvertHooks {
  Notify notify;
  /// Runs on the calling thread, about ten times a second.
  std::function<void(const ConvertProgress&)> progress;
  /// Ends the job soon, with no output but what a recording holds by then.
  std::stop_token cancel;
  /// Ends the input where it is, and gives a whole output.
  std::stop_token stop_reading;
  /// Is `stop_reading` where the input or the output is live, and so has no end of its own. Else `cancel`.
  std::stop_token interrupt;
};

struct ConvertReport {
  bool cancelled = false;  ///< Then no output was made, and the rest may be unset.
  bool is_live = false;    ///< The input or the output.
  std::int64_t frames = 0;
  std::int64_t dropped = 0;  ///< Of a live input's frames, because the job could not keep up.
  PipelineStats stats;
  InputFacts input;
  std::vector<OutputFacts> outputs;  ///< One for each of `output_names`.
  Damage damage;
  Clock::duration elapsed{};
};

/// Runs a job to its end. A failure throws and leaves nothing behind, but what was recorded of a live input.
/// A stream that fails beside other outputs throws only once those are whole.
/// Damaged input is not a failure. Any number of jobs may run at once on one back end.
ConvertReport convert(const ConvertJob& job, const std::shared_ptr<Backend>& backend,
                      const ConvertHooks& hooks = {});

/// Throws the usage errors that `convert` would throw before it opens anything. The output may be empty.
void check_job(const ConvertJob& job);

/// Throws what `convert` would throw as it opens its outputs, by converting the input's first frame into a
/// temporary folder. The job's pictures are open. Leaves no file, and calls no server.
void rehearse(ConvertJob job, const OpenedSource& input);

/// Throws the usage error that `convert` would throw for the job's encoder options. Touches no file.
void check_output(const ConvertJob& job);

/// What `convert` would make of an offer, with the same notices. Touches no file.
OutputFacts inspect_output(const ConvertJob& job, const ChainOutput& offer, const Notify& notify);

/// Throws a usage error if the output is the input, or one of the chain's pictures.
void refuse_to_replace_input(const InputName& input, const Chain& chain, const OutputName& output,
                             bool output_is_sequence = false);

/// "5.1.9", of the libraries in use.
std::string ffmpeg_version();

}  // namespace reelay

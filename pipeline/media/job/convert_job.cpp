#include "pipeline/media/job/convert_job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/scratch_folder.hpp"
#include "base/text.hpp"
#include "filters/core/chain/step_files.hpp"
#include "filters/subtitles/subtitles.hpp"
#include "pipeline/media/camera/virtual_camera.hpp"
#include "pipeline/media/job/job_outputs.hpp"
#include "pipeline/media/job/joined_source.hpp"
#include "pipeline/media/job/ladder.hpp"
#include "pipeline/media/job/open_pictures.hpp"
#include "pipeline/media/job/open_source.hpp"
#include "pipeline/media/mux/container_kind.hpp"
#include "pipeline/media/mux/frame_files.hpp"
#include "pipeline/media/mux/output_file.hpp"

namespace reelay {
namespace {

/// For a still picture, so that the rest of the input is not read.
class FirstFrameOnly : public Source {
 public:
  explicit FirstFrameOnly(std::shared_ptr<Source> source) : source_(std::move(source)) {}

  std::optional<Frame> read(const std::stop_token& stop) override {
    return std::exchange(given_, true) ? std::nullopt : source_->read(stop);
  }

  TimeSpan span() const override { return source_->span(); }

 private:
  std::shared_ptr<Source> source_;
  bool given_ = false;
};

Settings with_open_pictures(const ConvertJob& job, const std::shared_ptr<Backend>& backend,
                            const Notify& notify, const std::stop_token& stop) {
  Settings settings = job.settings;
  // A file has to follow this job's clock alone, while a camera cannot be opened twice.
  std::erase_if(settings.pictures,
                [](const auto& entry) { return !InputName(entry.first).is(InputName::Kind::camera); });
  settings.pictures =
      open_pictures(settings.chain, backend,
                    {.notify = notify, .stop = stop, .already_open = settings.pictures, .input = job.input});
  return settings;
}

OpenedSource open_job_input(ConvertJob job, bool with_side_tracks, const std::shared_ptr<Backend>& backend,
                            const Notify& notify, const std::stop_token& stop) {
  job.reader.keep_side_tracks = with_side_tracks;
  for (const CueRequest& request : cue_requests(job.settings.chain))
    job.reader.tracks.burned_in.push_back(request.track);
  OpenedSource input = open_inputs(job, backend, notify, stop);
  if (job.input.is_captured() && with_side_tracks && !input.facts.has_sound && notify)
    notify("the recording is silent; --mic default adds sound");
  return input;
}

/// One of several outputs may have ended early.
std::int64_t most_frames(const JobOutputs& outputs) {
  std::int64_t frames = 0;
  for (const auto& output : outputs) frames = std::max(frames, output->frames_written());
  return frames;
}

std::optional<double> fraction_done(const ReaderOptions& options, const InputFacts& input,
                                    const PipelineStats& stats) {
  const double length =
      std::min(input.duration.value_or(INFINITY) - options.start, options.duration.value_or(INFINITY));
  if (!std::isfinite(length) || length <= 0) return std::nullopt;
  return std::clamp((stats.latest.seconds() - options.start) / length, 0.0, 1.0);
}

using Running = std::vector<std::shared_future<void>>;

/// Takes the outputs that have ended off the list. One that has failed is told of, and kept in `failure`.
void note_ended_outputs(Running& running, std::exception_ptr& failure, const Notify& notify) {
  std::erase_if(running, [&](const std::shared_future<void>& output) {
    if (output.wait_for(Clock::duration::zero()) != std::future_status::ready) return false;
    try {
      output.get();
    } catch (const Error& error) {
      if (notify) notify(error.what() + std::string("; that output ends here"));
      failure = std::current_exception();
    }
    return true;
  });
}

void run_to_end(Pipeline& pipeline, const JobOutputs& outputs, const ConvertHooks& hooks, bool is_live,
                const std::function<ConvertProgress()>& progress) {
  Running optional;
  for (const auto& output : outputs) {
    const std::shared_future<void> ended = pipeline.attach(output);
    if (!output->traits().essential) optional.push_back(ended);
  }
  const bool are_all_optional = optional.size() == outputs.size();
  pipeline.start();
  const std::stop_callback on_cancel(hooks.cancel, [&] { pipeline.cancel(); });
  const std::stop_callback on_stop(hooks.stop_reading, [&] { pipeline.stop_reading(); });
  const std::stop_callback on_interrupt(hooks.interrupt,
                                        [&] { is_live ? pipeline.stop_reading() : pipeline.cancel(); });
  std::exception_ptr failure;
  while (!pipeline.wait_for(std::chrono::milliseconds(100))) {
    note_ended_outputs(optional, failure, hooks.notify);
    if (are_all_optional && optional.empty()) pipeline.stop_reading();
    if (hooks.progress) hooks.progress(progress());
  }
  pipeline.wait();
  note_ended_outputs(optional, failure, {});
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

std::vector<InputName> input_names(const ConvertJob& job) {
  std::vector<InputName> names{job.input};
  names.insert(names.end(), job.further_inputs.begin(), job.further_inputs.end());
  return names;
}

bool has_sequence_input(const ConvertJob& job) {
  return std::ranges::any_of(input_names(job),
                             [](const InputName& input) { return input.sequence().has_value(); });
}

OpenedSource open_inputs(const ConvertJob& job, const std::shared_ptr<Backend>& backend, const Notify& notify,
                         const std::stop_token& stop) {
  return joins_inputs(job.settings.chain) ? open_joined(input_names(job), job.reader, backend, notify, stop)
                                          : open_source(job.input, job.reader, backend, notify, stop);
}

ConvertReport convert(const ConvertJob& job, const std::shared_ptr<Backend>& backend,
                      const ConvertHooks& hooks) {
  const Clock::time_point began = Clock::now();
  check_job(job);
  const std::vector<OutputName> given = given_outputs(job);
  const auto count = [&](OutputName::Kind kind) {
    return std::ranges::count(given, kind, &OutputName::kind);
  };
  const bool to_file = count(OutputName::Kind::virtual_camera) < std::ssize(given);
  const bool has_live_output = count(OutputName::Kind::virtual_camera) + count(OutputName::Kind::url) > 0;
  const bool still = to_file && given.size() == 1 && ContainerKind(job.output, job.encoder).is_still();

  ConvertReport report;
  OpenedSource input;
  JobOutputs writers;
  try {
    std::stop_source either;
    const std::stop_callback on_cancel(hooks.cancel, [&] { either.request_stop(); });
    const std::stop_callback on_stop(hooks.stop_reading, [&] { either.request_stop(); });
    const std::stop_callback on_interrupt(hooks.interrupt, [&] { either.request_stop(); });
    Settings settings = with_open_pictures(job, backend, hooks.notify, either.get_token());
    input = open_job_input(job, to_file && !still, backend, hooks.notify, either.get_token());
    settings.slates = input.facts.slates;
    writers = open_outputs(job, input, hooks.notify);
    Pipeline pipeline(backend, still ? std::make_shared<FirstFrameOnly>(input.source) : input.source,
                      settings, hooks.notify);
    report.is_live = input.facts.is_live || has_live_output;
    run_to_end(pipeline, writers, hooks, report.is_live, [&] {
      return ConvertProgress{most_frames(writers), fraction_done(job.reader, input.facts, pipeline.stats()),
                             Clock::now() - began};
    });
    report.stats = pipeline.stats();
  } catch (const Error&) {
    const bool interrupted = hooks.interrupt.stop_requested();
    const bool cancelled = hooks.cancel.stop_requested() || (interrupted && !report.is_live);
    const bool stopped_before_any_frame =
        (interrupted || hooks.stop_reading.stop_requested()) && most_frames(writers) == 0;
    if (!cancelled && !stopped_before_any_frame) throw;
  }
  // A cancel that comes after the file has its name changes nothing.
  report.cancelled = writers.empty() || !std::ranges::all_of(writers, &JobOutput::is_finished);
  if (report.cancelled) return report;
  if (still && hooks.notify && input.facts.frames.value_or(1) > 1) {
    hooks.notify(std::string("a picture file holds one frame, so it is the first; ") +
                 (sequence_name(job.output.text()) ? "--sequence writes them all" : "--start picks another"));
  }
  if (const Sightings& faces = report.stats.sightings; faces.frames > 0 && hooks.notify) {
    hooks.notify(faces.with_faces == 0
                     ? fmt::format("faces hides nothing: it found no face in {} frames", faces.frames)
                     : fmt::format("faces were found in {} of {} frames", faces.with_faces, faces.frames));
  }
  report.frames = most_frames(writers);
  report.dropped = report.stats.dropped + input.dropped();
  report.input = input.facts;
  for (const auto& writer : writers) report.outputs.push_back(*writer->facts());
  report.damage = input.damage();
  report.elapsed = Clock::now() - began;
  return report;
}

void refuse_to_replace_input(const InputName& input, const Chain& chain, const OutputName& output,
                             bool output_is_sequence) {
  if (is_same_file(input, output, output_is_sequence))
    throw Error(Fault::usage, fmt::format("the output is the same file as the input, {}", input.label()));
  for (const std::string& name : pictures_of(chain)) {
    if (const InputName picture(name); is_same_file(picture, output, output_is_sequence))
      throw Error(Fault::usage,
                  fmt::format("the output is the same file as the picture {}", picture.label()));
  }
}

void check_job(const ConvertJob& job) {
  const std::vector<InputName> inputs = input_names(job);
  if (inputs.size() > 1 && !joins_inputs(job.settings.chain)) {
    throw Error(Fault::usage,
                fmt::format("unexpected argument {}; several inputs need a filter such as grid=1920x1080, "
                            "and an output needs -o",
                            excerpt(inputs[1].label())));
  }
  if (inputs.size() > JoinedFormats::max_inputs)
    throw Error(Fault::usage, fmt::format("a grid holds at most {} inputs", JoinedFormats::max_inputs));
  if (std::ranges::count(inputs, InputName::Kind::standard_input, &InputName::kind) > 1)
    throw Error(Fault::usage, "only one input can be the pipe");
  if (job.reader.sequence_rate && !has_sequence_input(job)) {
    throw Error(Fault::usage,
                "--input-rate is for an image sequence, and the input is none; the filter fps changes a "
                "video's rate");
  }
  if (!job.output.empty()) {
    refuse_unfit_outputs(job);
    check_output(job);
  }
  if (!job.reader.camera.microphone.empty() && !job.input.is_captured())
    throw Error(Fault::usage, "--mic is for recording a camera or the screen, and the input is neither");
}

void rehearse(ConvertJob job, const OpenedSource& input) {
  if (job.output.is(OutputName::Kind::url)) return;
  const std::filesystem::path name = job.output.text();
  if (job.output.is(OutputName::Kind::virtual_camera)) {
    const VirtualCamera opened(name, {}, {});
    return;
  }
  for (const OutputName& output : ladder_outputs(job.output, job.ladder)) {
    if (job.encoder.sequence) {
      const FrameFiles dropped(output, job.encoder, {});
    } else if (output.is(OutputName::Kind::file)) {
      const OutputFile dropped(output, job.encoder.overwrite);
    }
  }
  const ScratchFolder scratch;
  if (scratch.path().empty()) return;
  std::error_code missing;
  const bool is_stream = job.output.is(OutputName::Kind::standard_output) ||
                         (std::filesystem::is_other(name, missing) && !name.has_extension());
  job.output = OutputName(is_stream ? "/dev/null" : scratch.path() / name.filename());
  try {
    const Notify silence = [](const std::string&) {};
    Pipeline pipeline(make_cpu_backend(1), std::make_shared<FirstFrameOnly>(input.source), job.settings,
                      silence);
    run_to_end(pipeline, open_outputs(job, input, silence), {}, /*is_live=*/false, {});
  } catch (const Error& error) {
    std::string cause = error.what();
    const std::string folder = scratch.path() / "";
    if (const std::size_t at = cause.find(folder); at != std::string::npos)
      cause.replace(at, folder.size(), name.parent_path() / "");
    throw Error(error.fault(), cause);
  }
}

void check_output(const ConvertJob& job) {
  bool has_sequence = false;
  for (const OutputName& output : given_outputs(job)) {
    if (output.is(OutputName::Kind::virtual_camera)) continue;
    check_encoder_options(output, options_for_output(job, output));
    has_sequence = has_sequence || ContainerKind(output, job.encoder).is_sequence();
  }
  if (job.encoder.sequence && !has_sequence)
    throw Error(Fault::usage, "--sequence needs an output of pictures, as in shot.%04d.png");
  if (!job.encoder.sequence && job.encoder.first_number != EncoderOptions().first_number)
    throw Error(Fault::usage, "--first-number needs --sequence");
}

OutputFacts inspect_output(const ConvertJob& job, const ChainOutput& offer, const Notify& notify) {
  if (job.output.is(OutputName::Kind::virtual_camera)) return virtual_camera_output(offer);
  return choose_output(job.output, job.encoder, offer, notify);
}

std::string ffmpeg_version() { return av_version_info(); }

}  // namespace reelay

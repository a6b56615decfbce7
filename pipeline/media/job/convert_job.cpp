#include "pipeline/media/job/convert_job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/scratch_folder.hpp"
#include "filters/core/chain/step_files.hpp"
#include "pipeline/media/camera/virtual_camera.hpp"
#include "pipeline/media/job/ladder.hpp"
#include "pipeline/media/job/open_pictures.hpp"
#include "pipeline/media/job/open_source.hpp"
#include "pipeline/media/mux/container_kind.hpp"
#include "pipeline/media/mux/output_file.hpp"
#include "pipeline/media/tracks/side_tracks.hpp"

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

Settings with_open_pictures(Settings settings, const std::shared_ptr<Backend>& backend, const Notify& notify,
                            const std::stop_token& stop) {
  // A file has to follow this job's clock alone, while a camera cannot be opened twice.
  std::erase_if(settings.pictures,
                [](const auto& entry) { return !InputName(entry.first).is(InputName::Kind::camera); });
  settings.pictures = open_pictures(settings.chain, backend, {notify, stop, settings.pictures});
  return settings;
}

OpenedSource open_job_input(const ConvertJob& job, bool with_side_tracks,
                            const std::shared_ptr<Backend>& backend, const Notify& notify,
                            const std::stop_token& stop) {
  ReaderOptions options = job.reader;
  options.keep_side_tracks = with_side_tracks;
  OpenedSource input = open_source(job.input, options, backend, notify, stop);
  if (job.input.is_captured() && with_side_tracks && !input.facts.has_sound && notify)
    notify("the recording is silent; --mic default adds sound");
  return input;
}

/// Writes one height of a ladder.
class RungWriter final : public MediaWriter {
 public:
  using MediaWriter::MediaWriter;
  SinkTraits traits() const override { return asked; }

  SinkTraits asked;
};

bool hides_something(const Chain& chain) {
  return std::ranges::any_of(chain, [](const Step& step) { return step.filter->hides; });
}

using Writers = std::vector<std::shared_ptr<JobOutput>>;

Writers open_writers(const ConvertJob& job, const OpenedSource& input, const Notify& notify) {
  if (job.output.is(OutputName::Kind::virtual_camera)) {
    const VirtualCameraOptions options{.frame_rate = input.facts.frame_rate,
                                       .paced = !input.source->runs_in_real_time()};
    return {std::make_shared<VirtualCamera>(job.output.text(), options, notify)};
  }
  const std::shared_ptr<SideTracks>& tracks = input.side_tracks;
  Writers writers;
  for (const OutputName& output : ladder_outputs(job.output, job.ladder)) {
    EncoderOptions encoder = job.encoder;
    encoder.is_recording = input.facts.is_live;
    if (encoder.metadata == Metadata::automatic && hides_something(job.settings.chain))
      encoder.metadata = Metadata::discreet;
    if (encoder.bitrate && !job.ladder.empty())
      encoder.bitrate = rung_bitrate(*encoder.bitrate, job.ladder[writers.size()], job.ladder);
    const auto writer =
        std::make_shared<RungWriter>(output, encoder, input.facts.frame_rate,
                                     tracks && !writers.empty() ? tracks->make_twin() : tracks, notify);
    if (!job.ladder.empty()) writer->asked.extra = rung_filters(job.ladder[writers.size()]);
    // A stream has its own queue, in which it can still choose what to drop.
    if (input.facts.delivery == Delivery::pushed) writer->asked.queue_frames = 1;
    writers.push_back(writer);
  }
  return writers;
}

void refuse_unfit_outputs(const ConvertJob& job) {
  if (!job.ladder.empty() && (!job.output.is(OutputName::Kind::file) ||
                              std::filesystem::path(job.output.text()).parent_path() == "/dev")) {
    throw Error(Fault::usage, "a ladder is written to files, whose names follow from the output's");
  }
  for (const OutputName& output : ladder_outputs(job.output, job.ladder)) {
    refuse_to_replace_input(job.input, job.settings.chain, output);
  }
}

std::optional<double> fraction_done(const ReaderOptions& options, const InputFacts& input,
                                    const PipelineStats& stats) {
  const double length =
      std::min(input.duration.value_or(INFINITY) - options.start, options.duration.value_or(INFINITY));
  if (!std::isfinite(length) || length <= 0) return std::nullopt;
  return std::clamp((stats.latest.seconds() - options.start) / length, 0.0, 1.0);
}

void run_to_end(Pipeline& pipeline, const ConvertHooks& hooks, bool is_live,
                const std::function<ConvertProgress()>& progress) {
  pipeline.start();
  const std::stop_callback on_cancel(hooks.cancel, [&] { pipeline.cancel(); });
  const std::stop_callback on_stop(hooks.stop_reading, [&] { pipeline.stop_reading(); });
  const std::stop_callback on_interrupt(hooks.interrupt,
                                        [&] { is_live ? pipeline.stop_reading() : pipeline.cancel(); });
  while (hooks.progress && !pipeline.wait_for(std::chrono::milliseconds(100))) hooks.progress(progress());
  pipeline.wait();
}

}  // namespace

ConvertReport convert(const ConvertJob& job, const std::shared_ptr<Backend>& backend,
                      const ConvertHooks& hooks) {
  const Clock::time_point began = Clock::now();
  check_job(job);
  const bool to_file = !job.output.is(OutputName::Kind::virtual_camera);
  const bool still = to_file && ContainerKind(job.output, job.encoder).is_still();

  ConvertReport report;
  OpenedSource input;
  Writers writers;
  try {
    std::stop_source either;
    const std::stop_callback on_cancel(hooks.cancel, [&] { either.request_stop(); });
    const std::stop_callback on_stop(hooks.stop_reading, [&] { either.request_stop(); });
    const std::stop_callback on_interrupt(hooks.interrupt, [&] { either.request_stop(); });
    const Settings settings = with_open_pictures(job.settings, backend, hooks.notify, either.get_token());
    input = open_job_input(job, to_file && !still, backend, hooks.notify, either.get_token());
    writers = open_writers(job, input, hooks.notify);
    Pipeline pipeline(backend, still ? std::make_shared<FirstFrameOnly>(input.source) : input.source,
                      settings, hooks.notify);
    for (const auto& writer : writers) pipeline.attach(writer);
    report.is_live = input.facts.is_live || !to_file;
    run_to_end(pipeline, hooks, report.is_live, [&] {
      return ConvertProgress{writers[0]->frames_written(),
                             fraction_done(job.reader, input.facts, pipeline.stats()), Clock::now() - began};
    });
    report.stats = pipeline.stats();
  } catch (const Error&) {
    const bool interrupted = hooks.interrupt.stop_requested();
    const bool cancelled = hooks.cancel.stop_requested() || (interrupted && !report.is_live);
    const bool stopped_before_any_frame = (interrupted || hooks.stop_reading.stop_requested()) &&
                                          (writers.empty() || writers[0]->frames_written() == 0);
    if (!cancelled && !stopped_before_any_frame) throw;
  }
  // A cancel that comes after the file has its name changes nothing.
  report.cancelled = writers.empty() || !std::ranges::all_of(writers, &JobOutput::is_finished);
  if (report.cancelled) return report;
  if (still && hooks.notify && input.facts.frames.value_or(1) > 1) {
    hooks.notify("a picture file holds one frame, so it is the first; --start picks another");
  }
  if (const Sightings& faces = report.stats.sightings; faces.frames > 0 && hooks.notify) {
    hooks.notify(faces.with_faces == 0
                     ? fmt::format("faces hides nothing: it found no face in {} frames", faces.frames)
                     : fmt::format("faces were found in {} of {} frames", faces.with_faces, faces.frames));
  }
  report.frames = writers[0]->frames_written();
  report.dropped = report.stats.dropped + input.dropped();
  report.input = input.facts;
  for (const auto& writer : writers) report.outputs.push_back(*writer->facts());
  report.damage = input.damage();
  report.elapsed = Clock::now() - began;
  return report;
}

void refuse_to_replace_input(const InputName& input, const Chain& chain, const OutputName& output) {
  if (is_same_file(input, output))
    throw Error(Fault::usage, fmt::format("the output is the same file as the input, {}", input.label()));
  for (const std::string& name : pictures_of(chain)) {
    if (const InputName picture(name); is_same_file(picture, output))
      throw Error(Fault::usage,
                  fmt::format("the output is the same file as the picture {}", picture.label()));
  }
}

void check_job(const ConvertJob& job) {
  if (!job.output.empty()) {
    refuse_unfit_outputs(job);
    check_output(job);
  }
  if (!job.reader.camera.microphone.empty() && !job.input.is_captured())
    throw Error(Fault::usage, "--mic is for recording a camera or the screen, and the input is neither");
}

void rehearse(ConvertJob job, const OpenedSource& input) {
  const std::filesystem::path name = job.output.text();
  if (job.output.is(OutputName::Kind::virtual_camera)) {
    const VirtualCamera opened(name, {}, {});
    return;
  }
  for (const OutputName& output : ladder_outputs(job.output, job.ladder)) {
    if (output.is(OutputName::Kind::file)) const OutputFile dropped(output, job.encoder.overwrite);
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
    for (const auto& writer : open_writers(job, input, silence)) pipeline.attach(writer);
    run_to_end(pipeline, {}, /*is_live=*/false, {});
  } catch (const Error& error) {
    std::string cause = error.what();
    const std::string folder = scratch.path() / "";
    if (const std::size_t at = cause.find(folder); at != std::string::npos)
      cause.replace(at, folder.size(), name.parent_path() / "");
    throw Error(error.fault(), cause);
  }
}

void check_output(const ConvertJob& job) {
  if (!job.output.is(OutputName::Kind::virtual_camera)) check_encoder_options(job.output, job.encoder);
}

OutputFacts inspect_output(const ConvertJob& job, const ChainOutput& offer, const Notify& notify) {
  if (job.output.is(OutputName::Kind::virtual_camera)) return virtual_camera_output(offer);
  return choose_output(job.output, job.encoder, offer, notify);
}

std::string ffmpeg_version() { return av_version_info(); }

}  // namespace reelay

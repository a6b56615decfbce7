#include "pipeline/media/job/job_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "pipeline/media/camera/virtual_camera.hpp"
#include "pipeline/media/job/ladder.hpp"
#include "pipeline/media/job/open_source.hpp"
#include "pipeline/media/mux/container_kind.hpp"
#include "pipeline/media/mux/playlists.hpp"
#include "pipeline/media/tracks/side_tracks.hpp"
#include "pipeline/media/write/pacer.hpp"

namespace reelay {
namespace {

class JobWriter final : public MediaWriter {
 public:
  using MediaWriter::MediaWriter;
  SinkTraits traits() const override { return asked; }

  void write(const Frame& frame) override {
    if (is_paced) pacer_.wait_until_due(frame.time.seconds());
    MediaWriter::write(frame);
  }

  void interrupt() noexcept override {
    pacer_.interrupt();
    MediaWriter::interrupt();
  }

  SinkTraits asked = MediaWriter::traits();
  bool is_paced = false;

 private:
  Pacer pacer_;
};

bool hides_something(const Chain& chain) {
  return std::ranges::any_of(chain, [](const Step& step) { return step.filter->hides; });
}

void tell_of_tone_map(const ConvertJob& job, const OutputName& output, const FrameFormat& input,
                      const Notify& notify) {
  if (!notify || !input.color.is_hdr()) return;
  for (const Step& step : filters_for_output(output, job.encoder)) {
    if (std::ranges::count(job.settings.chain, step.filter, &Step::filter) == 0)
      notify(fmt::format("{} is viewed as SDR, so the HDR picture goes through {}", output.label(),
                         step.filter->name));
  }
}

/// `height` is that of a ladder's size.
EncoderOptions encoder_for(const ConvertJob& job, const OutputName& output, std::optional<int> height,
                           bool is_live) {
  EncoderOptions encoder = options_for_output(job, output);
  encoder.is_recording = is_live;
  if (encoder.metadata == Metadata::automatic && hides_something(job.settings.chain))
    encoder.metadata = Metadata::discreet;
  if (height && job.rung_bitrates.contains(*height)) {
    encoder.bitrate = job.rung_bitrates.at(*height);
  } else if (height && encoder.bitrate) {
    encoder.bitrate = rung_bitrate(*encoder.bitrate, *height, job.ladder);
  }
  return encoder;
}

}  // namespace

std::vector<OutputName> given_outputs(const ConvertJob& job) {
  std::vector<OutputName> outputs{job.output};
  outputs.insert(outputs.end(), job.further_outputs.begin(), job.further_outputs.end());
  return outputs;
}

std::vector<OutputName> output_names(const ConvertJob& job) {
  std::vector<OutputName> names;
  for (const OutputName& output : given_outputs(job))
    std::ranges::copy(ladder_outputs(output, job.ladder), std::back_inserter(names));
  return names;
}

EncoderOptions options_for_output(const ConvertJob& job, const OutputName& output) {
  const auto is_encoded = [&](const OutputName& name) {
    return !name.is(OutputName::Kind::virtual_camera) && !ContainerKind(name, job.encoder).is_y4m();
  };
  EncoderOptions options = job.encoder;
  if (!is_encoded(output) && std::ranges::any_of(given_outputs(job), is_encoded)) {
    options.crf.reset();
    options.bitrate.reset();
    options.speed.clear();
    options.options.clear();
  }
  return options;
}

JobOutputs open_outputs(const ConvertJob& job, const OpenedSource& input, const Notify& notify) {
  const bool needs_pacing = !input.source->runs_in_real_time();
  JobOutputs outputs;
  bool are_tracks_taken = false;
  const auto take_tracks = [&] {
    const std::shared_ptr<SideTracks>& tracks = input.side_tracks;
    return tracks && std::exchange(are_tracks_taken, true) ? tracks->make_twin() : tracks;
  };
  // A writer that holds no sound empties its tracks, so all twins are made first.
  std::vector<std::shared_ptr<SideTracks>> tracks;
  for (const OutputName& name : output_names(job))
    tracks.push_back(name.is(OutputName::Kind::virtual_camera) ? nullptr : take_tracks());

  for (const OutputName& given : given_outputs(job)) {
    if (given.is(OutputName::Kind::virtual_camera)) {
      const VirtualCameraOptions options{.frame_rate = input.facts.frame_rate, .paced = needs_pacing};
      outputs.push_back(std::make_shared<VirtualCamera>(given.text(), options, notify));
      continue;
    }
    tell_of_tone_map(job, given, input.facts.format, notify);
    const auto master =
        !job.ladder.empty() && names_playlist(given, job.encoder)
            ? std::make_shared<MasterPlaylist>(given, job.encoder.overwrite, job.ladder.size())
            : nullptr;
    const std::vector<OutputName> names = ladder_outputs(given, job.ladder);
    for (std::size_t rung = 0; rung < names.size(); ++rung) {
      const auto height = job.ladder.empty() ? std::nullopt : std::optional(job.ladder[rung]);
      const auto writer =
          std::make_shared<JobWriter>(names[rung], encoder_for(job, given, height, input.facts.is_live),
                                      input.facts.frame_rate, tracks[outputs.size()], notify, master);
      const bool is_sent = given.is(OutputName::Kind::url);
      writer->is_paced = is_sent && needs_pacing;
      writer->asked.essential = !is_sent || job.further_outputs.empty();
      if (height) std::ranges::copy(rung_filters(*height), std::back_inserter(writer->asked.extra));
      // A stream has its own queue, in which it can still choose what to drop.
      if (input.facts.delivery == Delivery::pushed) writer->asked.queue_frames = 1;
      outputs.push_back(writer);
    }
  }
  return outputs;
}

void refuse_unfit_outputs(const ConvertJob& job) {
  for (const OutputName& output : given_outputs(job)) {
    const bool is_file =
        output.is(OutputName::Kind::file) && std::filesystem::path(output.text()).parent_path() != "/dev";
    if (!job.ladder.empty() && !is_file)
      throw Error(Fault::usage, "a ladder is written to files, whose names follow from the output's");
    if (!job.further_outputs.empty() && is_file && ContainerKind(output, job.encoder).is_still())
      throw Error(Fault::usage,
                  fmt::format("{} holds one frame, so it must be the only output", output.label()));
  }
  std::set<std::string> places;
  for (const OutputName& output : output_names(job)) {
    for (const InputName& input : input_names(job))
      refuse_to_replace_input(input, job.settings.chain, output, job.encoder.sequence);
    std::error_code unknown;
    const std::string path =
        std::filesystem::weakly_canonical(std::filesystem::absolute(output.text(), unknown), unknown);
    const std::string place = output.is(OutputName::Kind::standard_output)  ? "-"
                              : output.is(OutputName::Kind::url) || unknown ? output.text()
                                                                            : path;
    if (!places.insert(place).second)
      throw Error(Fault::usage, fmt::format("{} is given as an output more than once", output.label()));
  }
}

}  // namespace reelay

#include "ui/player/outputs.hpp"

#include "ui/player/recorder.hpp"

namespace reelay::ui {

std::shared_ptr<Recorder> Outputs::start_file(const std::string& path, const EncoderOptions& encoder,
                                              std::unique_ptr<Microphone> microphone) {
  const Ratio frame_rate = player_.transport().status().feed.frame_rate;
  auto recorder =
      std::make_shared<Recorder>(path, encoder, frame_rate, std::move(microphone), messages_.notifier());
  files_.push_back({OutputName(path), recorder, player_.attach(recorder)});
  return recorder;
}

void Outputs::save_still(const std::string& path) { start_file(path, {}, nullptr); }

void Outputs::start_recording(const std::string& path, EncoderOptions encoder) {
  refuse_to_replace_input(player_.input().name, player_.settings().chain, OutputName(path));
  for (const InputName& input : player_.input().further) refuse_to_replace_input(input, {}, OutputName(path));
  encoder.is_recording = true;
  // An encoder's own default is seldom fast enough for live video.
  if (encoder.codec.empty() && encoder.speed.empty() && (path.ends_with(".mp4") || path.ends_with(".mkv")))
    encoder.speed = "veryfast";
  const bool is_camera = player_.transport().status().feed.kind == FeedFacts::Kind::camera;
  const std::string& name = player_.input().options.camera.microphone;
  const bool with_sound = is_camera && !name.empty();
  recording_ = start_file(
      path, encoder,
      with_sound ? std::make_unique<Microphone>(name, std::nullopt, messages_.notifier()) : nullptr);
  const char* way_to_sound = is_camera ? "; start with --mic to have it" : "; an export keeps a file's sound";
  const OutputName output(path);
  messages_.say((output.is(OutputName::Kind::url) ? "sending to " : "recording to ") + output.label() +
                (with_sound ? "" : std::string(" without sound") + way_to_sound));
}

void Outputs::stop_recording() {
  if (recording_) player_.detach(*std::exchange(recording_, nullptr));
}

void Outputs::start_virtual_camera(const std::string& device) {
  const Ratio frame_rate = player_.transport().status().feed.frame_rate;
  const VirtualCameraOptions options{.frame_rate = frame_rate, .essential = false};
  camera_ = std::make_shared<VirtualCamera>(device, options, messages_.notifier());
  camera_finished_ = player_.attach(camera_);
}

void Outputs::stop_virtual_camera() {
  if (camera_) player_.detach(*std::exchange(camera_, nullptr));
}

/// The camera outlives pipelines, so that its viewers keep their picture when the input changes.
void Outputs::poll_virtual_camera() {
  if (!camera_ || !is_ready(camera_finished_) || player_.failure()) return;
  if (camera_->failed()) {
    failed_ |= !messages_.attempt([&] { camera_finished_.get(); });
    camera_.reset();
  } else {
    camera_finished_ = player_.attach(camera_);
  }
}

std::string Outputs::virtual_camera() const { return camera_ ? camera_->device() : ""; }

void Outputs::start_export(const ConvertJob& job) {
  check_output(job);
  export_path_ = job.output.text();
  export_share_ = 0;
  export_.emplace([this, job, backend = player_.backend()](const std::stop_token& stop) {
    const auto progress = [this](const ConvertProgress& so_far) {
      export_share_ = so_far.fraction.value_or(0);
    };
    return convert(job, backend, {.notify = messages_.notifier(), .progress = progress, .cancel = stop});
  });
}

void Outputs::cancel_export() {
  if (export_) export_->stop();
}

void Outputs::end_export() {
  messages_.attempt([&] {
    const ConvertReport report = export_->take();
    if (report.cancelled) {
      messages_.say("the export was cancelled");
    } else if (report.damage.any()) {
      messages_.complain("exported " + export_path_ +
                         ", but the input is damaged: " + to_string(report.damage));
    } else {
      messages_.confirm("exported " + export_path_);
    }
  });
  export_.reset();
}

void Outputs::poll() {
  std::erase_if(files_, [&](const File& file) {
    if (file.recorder->is_full()) player_.detach(*file.recorder);
    if (!is_ready(file.finished)) return false;
    if (file.recorder == recording_) recording_.reset();
    failed_ |= !messages_.attempt([&] {
      file.finished.get();
      messages_.confirm((file.name.is(OutputName::Kind::url) ? "stopped sending to " : "saved ") +
                        file.name.label());
    });
    return true;
  });
  poll_virtual_camera();
  if (export_ && export_->done()) end_export();
}

bool Outputs::finish() {
  stop_virtual_camera();
  cancel_export();
  if (export_) end_export();
  poll();
  return !failed_;
}

std::optional<double> Outputs::recorded() const {
  return recording_ ? std::optional(recording_->seconds()) : std::nullopt;
}

std::optional<double> Outputs::exported() const {
  return export_ ? std::optional<double>(export_share_) : std::nullopt;
}

}  // namespace reelay::ui

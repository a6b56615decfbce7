#include "ui/player/outputs.hpp"

#include <cmath>

#include "pipeline/media/job/convert_job.hpp"

namespace reelay::ui {

RecordedSound Outputs::sound() const {
  if (listener_) return {listener_->sound(), true};
  return {player_.transport().sound()};
}

std::shared_ptr<Recorder> Outputs::start_file(const std::string& name, const EncoderOptions& encoder,
                                              RecordedSound sound) {
  const Ratio frame_rate = player_.transport().status().feed.frame_rate;
  auto recorder = std::make_shared<Recorder>(OutputName(name), encoder, frame_rate, std::move(sound),
                                             messages_.notifier());
  files_.push_back({recorder, player_.attach(recorder)});
  return recorder;
}

void Outputs::stop(std::shared_ptr<Recorder>& recorder) {
  if (!recorder) return;
  recorder->end();
  player_.detach(*std::exchange(recorder, nullptr));
}

void Outputs::save_still(const std::string& path) { start_file(path, {}, {}); }

void Outputs::start_recording(const std::string& path, EncoderOptions encoder) {
  const OutputName output(path);
  refuse_to_replace_input(player_.input().name, player_.settings().chain, output);
  for (const InputName& input : player_.input().further) refuse_to_replace_input(input, {}, output);
  encoder.is_recording = true;
  // An encoder's own default is seldom fast enough for live video.
  if (encoder.codec.empty() && encoder.speed.empty() && (path.ends_with(".mp4") || path.ends_with(".mkv")))
    encoder.speed = "veryfast";
  if (encoder.audio_codec.empty() && encoder.container.empty() && path.ends_with(".mp4"))
    encoder.audio_codec = "aac";
  recording_ = start_file(path, encoder, sound());
  const bool lacks_microphone = player_.input().name.is_captured() && !listener_;
  messages_.say("recording to " + output.label() +
                (lacks_microphone ? " without sound, as no microphone is chosen" : ""));
}

void Outputs::start_stream(const std::string& url, EncoderOptions encoder) {
  encoder.network.usual_reconnect = INFINITY;
  stream_ = start_file(url, encoder, sound());
  sent_bytes_ = {{Clock::now(), 0}};
  drops_before_stream_ = drops_before_sinks();
  messages_.say("sending to " + stream_->name().label());
}

void Outputs::listen_to(const std::string& microphone) {
  if (microphone == (listener_ ? listener_->name() : "")) return;
  listener_ = microphone.empty() ? nullptr : std::make_unique<Listener>(microphone, messages_.notifier());
  for (const File& file : files_) file.recorder->set_sound(sound());
  if (listener_ && recording_ && !recording_->has_sound_track())
    messages_.say("this recording began without sound; the next one will have the microphone");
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

void Outputs::poll_virtual_camera() {
  if (!camera_ || !is_ready(camera_finished_) || player_.failure()) return;
  if (camera_->failed()) {
    failed_ |= !messages_.attempt([&] { camera_finished_.get(); });
    camera_.reset();
  } else {
    camera_finished_ = player_.attach(camera_);
  }
}

/// Servers and players give up on a video that falls silent.
void Outputs::keep_frames_coming(const Recorder& recorder) {
  const double idle = to_seconds(Clock::now() - recorder.last_written());
  if (idle < 0.2 || !recorder.keeps_real_time() || recorder.is_ending()) return;
  const TransportStatus status = player_.transport().status();
  if (status.paused || !status.feed.trouble.empty() || idle > 1.5) player_.transport().repeat();
}

bool Outputs::poll_file(File& file) {
  Recorder& recorder = *file.recorder;
  if (recorder.writer().is_still() && recorder.writer().frames_written() > 0 && !recorder.is_ending()) {
    recorder.end();
    player_.detach(recorder);
  }
  if (!is_ready(file.finished)) {
    keep_frames_coming(recorder);
    return false;
  }
  const bool worked = messages_.attempt([&] {
    file.finished.get();
    if (!recorder.writer().is_finished()) recorder.finish();  // It may have been ended between two inputs.
  });
  if (worked && !recorder.is_ending()) {
    recorder.set_sound(sound());
    file.finished = player_.attach(file.recorder);
    return false;
  }
  if (worked) {
    messages_.confirm((recorder.name().is(OutputName::Kind::url) ? "stopped sending to " : "saved ") +
                      recorder.name().label());
  }
  failed_ |= !worked;
  if (file.recorder == recording_) recording_.reset();
  if (file.recorder == stream_) stream_.reset();
  return true;
}

void Outputs::measure_stream() {
  if (!stream_) return;
  const Clock::time_point now = Clock::now();
  if (now - sent_bytes_.back().first < std::chrono::milliseconds(500)) return;
  sent_bytes_.emplace_back(now, stream_->writer().facts().value_or(OutputFacts{}).sent_bytes);
  constexpr std::size_t one_key_frame_interval = 5;
  if (sent_bytes_.size() > one_key_frame_interval) sent_bytes_.pop_front();
}

void Outputs::poll() {
  for (auto file = files_.begin(); file != files_.end();)
    file = poll_file(*file) ? files_.erase(file) : file + 1;
  poll_virtual_camera();
  measure_stream();
}

bool Outputs::finish() {
  for (const File& file : files_) file.recorder->end();
  player_.finish();
  stop_virtual_camera();
  poll();
  return !failed_;
}

std::optional<double> Outputs::recorded() const {
  return recording_ ? std::optional(recording_->seconds()) : std::nullopt;
}

std::int64_t Outputs::drops_before_sinks() const {
  const Drops drops = player_.drops();
  return drops.decoder + drops.pipeline;
}

std::optional<StreamFigures> Outputs::streamed() const {
  if (!stream_) return std::nullopt;
  const SendingLosses losses =
      stream_->writer().facts().value_or(OutputFacts{}).losses.value_or(SendingLosses{});
  const auto& [then, bytes_then] = sent_bytes_.front();
  const auto& [now, bytes] = sent_bytes_.back();
  return StreamFigures{
      .label = stream_->name().label(),
      .seconds = stream_->seconds(),
      .bits_per_second =
          now > then ? 8 * static_cast<double>(bytes - bytes_then) / to_seconds(now - then) : 0,
      .dropped = losses.frames + drops_before_sinks() - drops_before_stream_,
      .reconnections = losses.interruptions};
}

}  // namespace reelay::ui

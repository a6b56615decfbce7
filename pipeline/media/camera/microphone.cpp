#include "pipeline/media/camera/microphone.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/thread_name.hpp"
#include "pipeline/media/camera/live_input.hpp"
#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/read/sound_feed.hpp"
#include "pipeline/media/tracks/side_tracks.hpp"

namespace reelay {
namespace {

LiveInput open_microphone(const std::string& name) {
  std::vector<std::string> systems{"pulse", "alsa"};
  std::string device = name;
  if (name.starts_with("pulse:") || name.starts_with("alsa:")) {
    systems = {name.substr(0, name.find(':'))};
    device = name.substr(name.find(':') + 1);
  } else if (name.find(':') != std::string::npos) {
    systems = {"alsa"};
  }
  std::string cause;
  for (const std::string& system : systems) {
    for (const char* channels : {"2", "1"}) {  // Opened directly, a webcam's microphone often has only one.
      LiveInput input;
      const int result =
          open_live_input(input, system.c_str(), device, {{"channels", channels}, {"fragment_size", "3840"}});
      if (result >= 0) return input;
      cause = cause_of(result);
    }
  }
  throw Error(Fault::input, fmt::format("cannot open the microphone {}: {}", excerpt(name), cause));
}

}  // namespace

std::vector<SoundInput> list_sound_inputs() {
  std::vector<SoundInput> inputs;
  for (const char* system : {"pulse", "alsa"}) {
    for (const LiveDevice& device : list_live_inputs(system)) {
      // Of ALSA's many ways to a card, this one converts the format.
      if (std::string_view(system) == "pulse" || device.name.starts_with("plughw:"))
        inputs.push_back({fmt::format("{}:{}", system, device.name), device.description});
    }
    if (!inputs.empty()) break;
  }
  return inputs;
}

Microphone::Microphone(const std::string& name, std::optional<double> duration, Notify notify)
    : name_(name), notify_(std::move(notify)), input_(open_microphone(name)) {
  const AVCodecParameters& sound = *input_->streams[0]->codecpar;
  SideContent content{.duration = duration};
  content.tracks.push_back(
      {.name = "the microphone's sound", .parameters = copy_of(sound), .time_base = {1, sound.sample_rate}});
  tracks_ = std::make_shared<SideTracks>(std::make_shared<const SideContent>(std::move(content)));
  start_thread();
}

Microphone::Microphone(const std::string& name, int rate, std::function<void(const SoundBlock&)> on_sound,
                       Notify notify)
    : name_(name), notify_(std::move(notify)), input_(open_microphone(name)) {
  AVStream& stream = *input_->streams[0];
  stream.time_base = {1, stream.codecpar->sample_rate};  // As `listen` counts.
  feed_ = std::make_unique<SoundFeed>(stream, rate, std::move(on_sound));
  start_thread();
}

Microphone::~Microphone() = default;

void Microphone::start_thread() {
  thread_ = std::jthread([this](const std::stop_token& stop) {
    name_this_thread("reelay mic");
    try {
      listen(stop);
    } catch (const std::exception& error) {
      notify_(fmt::format("the sound from {} ends here: {}", excerpt(name_), error.what()));
    }
  });
}

void Microphone::start(Clock::time_point origin) {
  Clock::time_point unset = Clock::time_point::max();
  origin_.compare_exchange_strong(unset, origin);
}

void Microphone::stop() { thread_ = {}; }

/// Times come from counting samples, which has no jitter, and are set right when they drift from the clock
/// that times the pictures.
void Microphone::listen(const std::stop_token& stop) {
  const AVCodecParameters& sound = *input_->streams[0]->codecpar;
  const AVRational tick{1, sound.sample_rate};
  const int sample_bytes = av_get_bits_per_sample(sound.codec_id) / 8 * sound.ch_layout.nb_channels;
  const std::int64_t most_drift = to_ticks(0.1, tick);
  std::optional<std::int64_t> next;
  while (!stop.stop_requested()) {
    AvPacket packet = new_packet();
    const int result = av_read_frame(input_.get(), packet.get());
    if (result == AVERROR(EAGAIN)) continue;
    succeed(result, "read it");
    const std::int64_t samples = packet->size / sample_bytes;
    const Clock::time_point now = Clock::now();
    const Clock::time_point origin = origin_;
    const std::int64_t by_clock = now < origin ? -1 : to_ticks(to_seconds(now - origin), tick) - samples;
    if (by_clock < 0 || next.value_or(0) > by_clock + most_drift) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));  // A virtual device may never make us wait.
      continue;
    }
    if (!next || *next < by_clock - 2 * most_drift) next = by_clock;
    packet->pts = packet->dts = *next;
    packet->duration = samples;
    *next += samples;
    if (feed_) {
      feed_->push(std::move(packet));
      feed_->deliver_until(INFINITY);
    } else {
      tracks_->push(std::move(packet));
    }
  }
}

}  // namespace reelay

#include "pipeline/media/camera/camera_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/pause.hpp"
#include "pipeline/media/camera/camera_stream.hpp"
#include "pipeline/media/camera/microphone.hpp"

namespace reelay {
namespace {

constexpr Ratio camera_tick{1, 90'000};

}  // namespace

CameraSource::CameraSource(InputName input, ReaderOptions options, std::shared_ptr<Backend> backend,
                           Notify notify)
    : input_(std::move(input)),
      options_(std::move(options)),
      backend_(std::move(backend)),
      notify_(notify ? std::move(notify) : [](const std::string&) {}),
      status_{.name = input_.label()} {
  if (options_.start > 0)
    throw Error(Fault::usage, fmt::format("{} has no --start; use --duration to end a recording",
                                          input_.is(InputName::Kind::screen) ? "the screen" : "a camera"));
}

CameraSource::~CameraSource() = default;

void CameraSource::connect() {
  stream_ = std::make_unique<CameraStream>(input_, options_, backend_, notify_);
  const CameraMode& mode = stream_->mode();
  const CameraRequest& request = options_.camera.mode;
  const std::string what = input_.is(InputName::Kind::screen)
                               ? "the screen"
                               : fmt::format("{} ({})", input_.label(), stream_->name());
  notify_(fmt::format("reading {} as {}{}", what, to_string(mode),
                      satisfies(mode, request) ? "" : ", its nearest to " + to_string(request)));
  const std::scoped_lock lock(mutex_);
  status_.name = stream_->name();
  status_.mode = mode;
  status_.modes = stream_->modes();
  status_.trouble.clear();
  status_.damage.ended_early = false;
}

InputFacts CameraSource::open(const std::stop_token& stop) {
  if (options_.keep_side_tracks && !options_.camera.microphone.empty())
    microphone_ = std::make_unique<Microphone>(options_.camera.microphone, options_.duration, notify_);
  connect();
  const std::optional<Frame> first = capture(stop);
  if (!first) throw Error(Fault::runtime, "stopped while opening " + input_.label());
  // The recording begins with the first `read`, however long its writer takes to get ready.
  origin_.reset();
  last_start_ = -1;

  const CameraMode& mode = stream_->mode();
  InputFacts facts{.format = first->format,
                   .frame_rate = mode.rate,
                   .container = input_.is(InputName::Kind::screen) ? "x11grab" : "v4l2",
                   .codec = mode.format->ffmpeg_name,
                   .decoder = "software",
                   .has_sound = microphone_ != nullptr};
  if (options_.duration) facts.frames = std::max(std::llround(*options_.duration * mode.rate.value()), 1LL);
  return facts;
}

std::optional<Frame> CameraSource::read(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds time_to_retry(500);
  while (!stop.stop_requested() && !is_over(Clock::now() - time_to_retry)) {
    try {
      if (!stream_) connect();
      std::optional<Frame> frame = capture(stop);
      if (!frame) break;
      if (microphone_) microphone_->start(*origin_);
      return frame;
    } catch (const Error& error) {
      if (error.fault() != Fault::input) throw;
      lose(error.what());
      pause_for(time_to_retry, stop);
    }
  }
  if (microphone_) microphone_->stop();
  return std::nullopt;
}

std::optional<Frame> CameraSource::capture(const std::stop_token& stop) {
  for (; !stop.stop_requested(); pause_for(std::chrono::milliseconds(2), stop)) {
    std::optional<CameraStream::Capture> capture = stream_->poll();
    {
      const std::scoped_lock lock(mutex_);
      status_.damage.bad_packets += stream_->take_bad_frames();
      status_.stale_frames += stream_->take_stale_frames();
    }
    if (is_over(capture ? capture->taken : Clock::now() - std::chrono::seconds(1))) break;
    if (!capture) continue;
    if (!origin_) origin_ = capture->taken;
    last_start_ = std::max<std::int64_t>(
        std::llround(to_seconds(capture->taken - *origin_) * camera_tick.den), last_start_ + 1);
    capture->frame.time = {last_start_, std::llround(camera_tick.den / stream_->mode().rate.value()),
                           camera_tick};
    return std::move(capture->frame);
  }
  return std::nullopt;
}

bool CameraSource::is_over(Clock::time_point time) const {
  constexpr double jitter = 0.002;  // Or a frame that is due at the very end would count or not by chance.
  return origin_ && options_.duration && to_seconds(time - *origin_) >= *options_.duration - jitter;
}

void CameraSource::lose(const std::string& cause) {
  const bool was_running = std::exchange(stream_, nullptr) != nullptr;
  std::unique_lock lock(mutex_);
  status_.damage.ended_early = true;
  if (was_running) ++status_.damage.interruptions;
  const bool is_news = std::exchange(status_.trouble, cause) != cause;
  lock.unlock();
  if (is_news) notify_(cause + "; waiting for it");
}

std::shared_ptr<SideTracks> CameraSource::side_tracks() const {
  return microphone_ ? microphone_->side_tracks() : nullptr;
}

CameraStatus CameraSource::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

}  // namespace reelay

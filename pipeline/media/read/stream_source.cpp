#include "pipeline/media/read/stream_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

#include "base/pause.hpp"

namespace reelay {

StreamSource::StreamSource(std::unique_ptr<MediaReader> first, InputName input, ReaderOptions options,
                           std::shared_ptr<Backend> backend, Notify notify)
    : input_(std::move(input)),
      options_(std::move(options)),
      backend_(std::move(backend)),
      notify_(notify ? std::move(notify) : [](const std::string&) {}),
      is_pushed_(first->facts().delivery == Delivery::pushed),
      span_{first->span().from, options_.start + options_.duration.value_or(INFINITY)},
      reader_(std::move(first)) {}

std::optional<Frame> StreamSource::read(const std::stop_token& stop) {
  const auto note_waiting = [this](std::optional<Clock::time_point> since) {
    const std::scoped_lock lock(mutex_);
    waiting_since_ = since;
  };
  while (reader_) {
    note_waiting(Clock::now());
    std::optional<Frame> frame = reader_->read(stop);
    note_waiting(std::nullopt);
    if (frame) {
      const FrameTime& time = frame->time;
      if (!tick_) tick_ = time.tick;
      if (time.tick != *tick_) {
        frame->time = {std::llround(time.seconds() / tick_->value()),
                       std::llround(time.length() / tick_->value()), *tick_};
      }
      return frame;
    }
    was_cut_ = reader_->was_cut();
    if (was_cut_ || stop.stop_requested() || !reconnect(stop)) break;
  }
  return std::nullopt;
}

bool StreamSource::reconnect(const std::stop_token& stop) {
  const Resumption resumption = reader_->resumption();
  const std::string failure = without_secrets_of(input_.text(), reader_->network_failure());
  const std::string label = input_.label();
  const std::string loss =
      failure.empty() ? label + " was closed by its server" : fmt::format("{} broke off: {}", label, failure);
  retire_reader(loss);

  // A server that restarts closes its streams as if they had ended.
  const Clock::time_point lost_at = Clock::now();
  const double wanted = span_.to - resumption.time - to_seconds(lost_at - resumption.arrival);
  const double patience = std::min(options_.network.reconnect_seconds(), wanted);
  const auto seconds_left = [&] { return patience - to_seconds(Clock::now() - lost_at); };
  if (patience > 0 || !failure.empty()) notify_(loss + (patience > 0 ? "; trying to connect again" : ""));
  std::string cause;
  for (int attempt = 0; seconds_left() > 0 && !stop.stop_requested(); ++attempt) {
    pause_for(
        std::chrono::duration<double>(std::min(to_seconds(pause_before_attempt(attempt)), seconds_left())),
        stop);
    std::unique_ptr<MediaReader> next = try_to_connect(resumption, seconds_left(), cause, stop);
    if (!next) continue;
    // A broadcast that is over may stay on its server as a whole video.
    if (next->facts().delivery == Delivery::on_demand) break;
    notify_(fmt::format("{} is back after {:.1f} s", label, to_seconds(Clock::now() - resumption.arrival)));
    const std::scoped_lock lock(mutex_);
    reader_ = std::move(next);
    ++earlier_.damage.interruptions;
    earlier_.damage.ended_early = false;
    earlier_.trouble.clear();
    return true;
  }
  if (!cause.empty() && !stop.stop_requested()) notify_("gave up: " + cause);
  constexpr double rounding = 0.002;
  const std::scoped_lock lock(mutex_);
  earlier_.damage.ended_early |= options_.duration && resumption.time < span_.to - rounding;
  earlier_.trouble.clear();
  return false;
}

std::unique_ptr<MediaReader> StreamSource::try_to_connect(const Resumption& resumption, double seconds_left,
                                                          std::string& cause,
                                                          const std::stop_token& stop) const {
  ReaderOptions options = options_;
  options.start = 0;
  if (options.duration) options.duration = span_.to;
  // Where nothing refuses, as with UDP, an attempt lasts until it is called off.
  std::stop_source called_off;
  const std::stop_callback on_stop(stop, [&] { called_off.request_stop(); });
  const std::jthread timer([&](const std::stop_token& done) {
    constexpr double wait_for_key_frame = 3;
    constexpr double hour = 3600;
    pause_for(std::chrono::duration<double>(std::clamp(seconds_left, wait_for_key_frame, hour)), done);
    if (!done.stop_requested()) called_off.request_stop();
  });
  try {
    return input_.keeping_secrets([&] {
      return std::make_unique<MediaReader>(input_, options, backend_, notify_, called_off.get_token(),
                                           &resumption);
    });
  } catch (const Error& error) {
    cause = called_off.stop_requested() ? input_.label() + " sends nothing" : error.what();
    return nullptr;
  }
}

void StreamSource::retire_reader(const std::string& trouble) {
  StreamStatus so_far = status();
  so_far.trouble = trouble;
  std::unique_lock lock(mutex_);
  earlier_ = std::move(so_far);
  const std::unique_ptr<MediaReader> retired = std::move(reader_);
  lock.unlock();  // Closing may wait for the server.
}

StreamStatus StreamSource::status() const {
  const std::scoped_lock lock(mutex_);
  StreamStatus status = earlier_;
  if (!reader_) return status;
  const Damage damage = reader_->damage();
  status.damage.bad_packets += damage.bad_packets;
  status.damage.damaged_frames += damage.damaged_frames;
  status.damage.ended_early = damage.ended_early;
  status.dropped += reader_->dropped();
  if (is_pushed_ && waiting_since_ && Clock::now() - *waiting_since_ > std::chrono::seconds(3))
    status.trouble = input_.label() + " sends nothing";
  return status;
}

}  // namespace reelay

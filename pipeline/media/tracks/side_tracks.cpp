#include "pipeline/media/tracks/side_tracks.hpp"

#include <algorithm>
#include <utility>

namespace reelay {
namespace {

std::size_t queued_bytes(const AVPacket& packet) { return sizeof packet + packet.size; }

}  // namespace

std::shared_ptr<SideTracks> SideTracks::make_twin() {
  const auto twin = twins_.emplace_back(std::make_shared<SideTracks>(content_));
  for (std::size_t track = 0; track < queues_.size(); ++track) {
    for (const AvPacket& packet : queues_[track])
      twin->queues_[track].emplace_back(allocated(av_packet_clone(packet.get())));
  }
  twin->bytes_ = bytes_;
  twin->complete_ = complete();
  return twin;
}

void SideTracks::mark_complete() {
  complete_ = true;
  for (const auto& twin : twins_) twin->mark_complete();
}

void SideTracks::push(AvPacket packet, const std::stop_token& stop) {
  for (const auto& twin : twins_) twin->push(AvPacket(allocated(av_packet_clone(packet.get()))), stop);
  const auto track = std::ranges::find(content_->tracks, packet->stream_index, &SideTrack::index);
  if (track == content_->tracks.end() || refusing_) return;
  {
    constexpr std::size_t most_bytes = 32 << 20;
    const std::scoped_lock lock(mutex_);
    bytes_ += queued_bytes(*packet);
    queues_[track - content_->tracks.begin()].push_back(std::move(packet));
    if (bytes_ < most_bytes) return;
  }
  // The writer begins with its first frame, which is usually on its way. If it is not, waiting would hang.
  std::unique_lock lock(drain_mutex_);
  if (!std::exchange(waited_for_drain_, true)) {
    drain_set_.wait_for(lock, stop, std::chrono::seconds(2), [&] { return drain_ != nullptr; });
  }
  if (drain_) drain_();
}

void SideTracks::clear() {
  const std::scoped_lock lock(mutex_);
  for (auto& queue : queues_) queue.clear();
  bytes_ = 0;
}

void SideTracks::refuse_packets() {
  refusing_ = true;
  clear();
}

std::optional<double> SideTracks::earliest() {
  const std::scoped_lock lock(mutex_);
  std::optional<double> earliest;
  for (std::size_t track = 0; track < queues_.size(); ++track) {
    if (queues_[track].empty()) continue;
    // A packet without a time has the lowest, so it goes at once.
    const double time = to_seconds(queues_[track].front()->pts, content_->tracks[track].time_base);
    earliest = std::min(time, earliest.value_or(time));
  }
  return earliest;
}

AvPacket SideTracks::take(std::size_t track, double until) {
  const std::scoped_lock lock(mutex_);
  auto& queue = queues_[track];
  if (queue.empty() || to_seconds(queue.front()->pts, content_->tracks[track].time_base) > until)
    return nullptr;
  AvPacket packet = std::move(queue.front());
  queue.pop_front();
  bytes_ -= queued_bytes(*packet);
  return packet;
}

void SideTracks::set_overflow_drain(std::function<void()> drain) {
  const std::scoped_lock lock(drain_mutex_);
  drain_ = std::move(drain);
  drain_set_.notify_all();
}

}  // namespace reelay

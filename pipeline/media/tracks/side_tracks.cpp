#include "pipeline/media/tracks/side_tracks.hpp"

#include <algorithm>
#include <utility>

namespace reelay {

std::shared_ptr<SideTracks> SideTracks::make_twin() {
  const auto twin = twins_.emplace_back(std::make_shared<SideTracks>(content_));
  for (std::size_t track = 0; track < queues_.size(); ++track) queues_[track].copy_to(twin->queues_[track]);
  twin->complete_ = complete();
  return twin;
}

void SideTracks::mark_complete() {
  complete_ = true;
  for (const auto& twin : twins_) twin->mark_complete();
}

bool SideTracks::is_full() const {
  constexpr std::size_t most_bytes = 32 << 20;
  std::size_t bytes = 0;
  for (const PacketQueue& queue : queues_) bytes += queue.bytes_in_memory();
  return bytes >= most_bytes;
}

void SideTracks::push(AvPacket packet) {
  for (const auto& twin : twins_) twin->push(AvPacket(allocated(av_packet_clone(packet.get()))));
  const auto track = std::ranges::find(content_->tracks, packet->stream_index, &SideTrack::index);
  if (track == content_->tracks.end() || refusing_) return;
  const std::scoped_lock drain_lock(drain_mutex_);
  {
    const std::scoped_lock lock(mutex_);
    const bool full = is_full();
    queues_[track - content_->tracks.begin()].push(std::move(packet), full && !drain_);
    if (!full) return;
  }
  if (drain_) drain_();
}

void SideTracks::clear() {
  const std::scoped_lock lock(mutex_);
  for (PacketQueue& queue : queues_) queue = {};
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
    const double time = to_seconds(queues_[track].front().pts, content_->tracks[track].time_base);
    earliest = std::min(time, earliest.value_or(time));
  }
  return earliest;
}

AvPacket SideTracks::take(std::size_t track, double until) {
  const std::scoped_lock lock(mutex_);
  auto& queue = queues_[track];
  if (queue.empty() || to_seconds(queue.front().pts, content_->tracks[track].time_base) > until)
    return nullptr;
  return queue.pop();
}

void SideTracks::set_overflow_drain(std::function<void()> drain) {
  const std::scoped_lock lock(drain_mutex_);
  drain_ = std::move(drain);
}

}  // namespace reelay

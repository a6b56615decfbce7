#include "pipeline/media/read/backlog.hpp"

#include <algorithm>
#include <utility>

namespace reelay {

void Backlog::push(AvPacket packet, std::optional<double> time, double arrival) {
  const double since_last = epoch_ ? arrival - newest_arrival_ : 0;
  newest_time_ = time.value_or(newest_time_ + since_last);
  newest_arrival_ = arrival;
  // The viewer waits for what comes late, and then gains this much a second, so that no delay lasts. Segments
  // are bursts for good, and a player stays a few behind.
  const double gain = is_pushed_ ? 0.5 : 0;
  epoch_ = std::max(arrival - newest_time_, epoch_.value_or(-INFINITY) - gain * since_last);
  bytes_ += packet->size;
  waiting_.push_back({std::move(packet), newest_time_});

  const double worth_a_leap = is_pushed_ ? 1 : 15;
  if (lateness(waiting_.front().time) <= worth_a_leap) return;
  const auto key = std::find_if(waiting_.rbegin(), waiting_.rend(), [&](const Waiting& each) {
    return (each.packet->flags & AV_PKT_FLAG_KEY) != 0 && lateness(each.time) >= 0;
  });
  for (auto count = waiting_.rend() - key - 1; count > 0; --count, ++skipped_) {
    bytes_ -= waiting_.front().packet->size;
    waiting_.pop_front();
  }
}

AvPacket Backlog::pop() {
  AvPacket packet = std::move(waiting_.front().packet);
  taken_time_ = waiting_.front().time;
  bytes_ -= packet->size;
  waiting_.pop_front();
  return packet;
}

bool Backlog::is_behind() const {
  constexpr double longest_hiccup = 0.3;  // Of an encoder or a disk, which should cost a recording no frame.
  return is_pushed_ && !empty() && lateness(taken_time_) > longest_hiccup;
}

}  // namespace reelay

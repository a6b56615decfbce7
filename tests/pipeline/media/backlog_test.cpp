#include "pipeline/media/read/backlog.hpp"

#include <gmock/gmock.h>

namespace reelay {
namespace {

constexpr double period = 0.04;

/// Frame `number` of a stream with a key frame each second.
void push_frame(Backlog& backlog, int number, double arrival) {
  AvPacket packet = new_packet();
  packet->pts = number;
  packet->flags = number % 25 == 0 ? AV_PKT_FLAG_KEY : 0;
  backlog.push(std::move(packet), number * period, arrival);
}

/// The first frame that a reader would show.
std::int64_t next_shown(Backlog& backlog) {
  AvPacket packet = backlog.pop();
  while (backlog.is_behind()) packet = backlog.pop();
  return packet->pts;
}

TEST(Backlog, ABurstCostsNoFrame) {
  Backlog backlog(Delivery::pushed);
  for (int number = 0; number < 200; ++number) push_frame(backlog, number, 1000 + number * 0.0001);
  for (int number = 0; number < 200; ++number) EXPECT_EQ(next_shown(backlog), number);
}

TEST(Backlog, AStalledReaderGoesOnNearTheNewestFrameAndLittleIsKept) {
  Backlog backlog(Delivery::pushed);
  for (int number = 0; number < 1020; ++number) push_frame(backlog, number, 1000 + number * period);
  EXPECT_EQ(backlog.skipped(), 1000);
  EXPECT_EQ(next_shown(backlog), 1012);
}

TEST(Backlog, TheDelayOfAStalledLineDoesNotLast) {
  Backlog backlog(Delivery::pushed);
  for (int number = 0; number < 75; ++number) push_frame(backlog, number, 3);
  std::int64_t shown = 0;
  for (int number = 75; number < 300; ++number) {
    push_frame(backlog, number, number * period);
    shown = next_shown(backlog);
  }
  EXPECT_GE(shown, 299 - 8);
}

TEST(Backlog, APlayerMayStaySegmentsBehindButNotForEver) {
  Backlog backlog(Delivery::in_segments);
  const auto push_segment = [&](int segment) {
    for (int frame = 0; frame < 100; ++frame) push_frame(backlog, 100 * segment + frame, 4.0 * segment);
  };
  for (int segment = 0; segment < 4; ++segment) push_segment(segment);
  EXPECT_EQ(next_shown(backlog), 0);
  push_segment(4);
  EXPECT_EQ(next_shown(backlog), 400);
}

}  // namespace
}  // namespace reelay

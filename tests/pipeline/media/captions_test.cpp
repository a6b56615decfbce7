#include "pipeline/media/write/captions.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace reelay {
namespace {

/// 200 frames, each with its own number between padding.
std::vector<CaptionMark> numbered_marks() {
  std::vector<CaptionMark> marks;
  CaptionMark mark;
  for (std::uint8_t number = 0; number < 200; ++number) {
    std::vector<std::uint8_t> triplets{0xFC, 0x20, number, 0xFD, 0x80, 0x80};
    for (int count = 0; count < 18; ++count) triplets.insert(triplets.end(), {0xFA, 0, 0});
    mark.advance(triplets);
    marks.push_back(mark);
  }
  return marks;
}

TEST(CaptionQueue, GivesEachOnceHoweverFramesAreDroppedOrRepeated) {
  const std::vector<CaptionMark> marks = numbered_marks();
  for (const double step : {1.0, 0.4, 2.5, 30.0}) {
    CaptionQueue queue;
    std::vector<int> numbers;
    for (int frame = 0; frame * step <= 150; ++frame) {
      queue.collect(marks[10 + static_cast<int>(frame * step)]);
      const std::vector<std::uint8_t> triplets = queue.take_for_frame();
      ASSERT_LE(triplets.size(), 3 * 31);
      for (std::size_t place = 0; place < triplets.size(); place += 3) {
        if (triplets[place] == 0xFC) numbers.push_back(triplets[place + 2]);
      }
    }
    std::vector<int> expected(151);
    std::iota(expected.begin(), expected.end(), 10);
    EXPECT_EQ(numbers, expected) << step;
    EXPECT_FALSE(queue.has_waiting_text());
  }
}

}  // namespace
}  // namespace reelay

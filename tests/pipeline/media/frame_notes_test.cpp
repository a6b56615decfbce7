#include "pipeline/media/libav/frame_notes.hpp"

#include <gtest/gtest.h>

namespace reelay {
namespace {

/// How many of a colour profile and captions are left, as a pair.
std::pair<std::size_t, std::size_t> notes_left(bool came_as_hdr, Transfer now) {
  const auto notes = std::make_shared<FrameNotes>();
  notes->side_data = {{AV_FRAME_DATA_ICC_PROFILE, {1}}, {AV_FRAME_DATA_A53_CC, {2}}};
  notes->of_hdr = came_as_hdr;
  const Frame frame = with_true_notes({.format = {.color = {.transfer = now}}, .extras = notes});
  return {notes_of(frame).side_data.count(AV_FRAME_DATA_ICC_PROFILE),
          notes_of(frame).side_data.count(AV_FRAME_DATA_A53_CC)};
}

TEST(FrameNotes, AColourProfileGoesOnlyWhenHdrBecomesSdr) {
  EXPECT_EQ(notes_left(true, Transfer::bt709), std::pair(0UL, 1UL));
  EXPECT_EQ(notes_left(true, Transfer::hlg), std::pair(1UL, 1UL));
  EXPECT_EQ(notes_left(false, Transfer::bt709), std::pair(1UL, 1UL));
}

}  // namespace
}  // namespace reelay

#include "pipeline/media/libav/frame_notes.hpp"

#include <gtest/gtest.h>

namespace reelay {
namespace {

/// How many of a colour profile and a content light level are left, as a pair.
std::pair<std::size_t, std::size_t> notes_left(bool came_as_hdr, const ColorTags& now) {
  const auto notes = std::make_shared<FrameNotes>();
  notes->side_data = {{AV_FRAME_DATA_ICC_PROFILE, {1}}, {AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, {2}}};
  notes->of_hdr = came_as_hdr;
  notes->captions.end = 3;
  const Frame frame = with_true_notes({.format = {.color = now}, .extras = notes});
  EXPECT_EQ(notes_of(frame).captions.end, 3);
  return {notes_of(frame).side_data.count(AV_FRAME_DATA_ICC_PROFILE),
          notes_of(frame).side_data.count(AV_FRAME_DATA_CONTENT_LIGHT_LEVEL)};
}

TEST(FrameNotes, WhatDescribesHdrGoesWhenItBecomesSdr) {
  EXPECT_EQ(notes_left(true, {.transfer = Transfer::bt709}), std::pair(0UL, 0UL));
  EXPECT_EQ(notes_left(true, {.transfer = Transfer::hlg}), std::pair(1UL, 1UL));
  EXPECT_EQ(notes_left(false, {.transfer = Transfer::bt709}), std::pair(1UL, 1UL));
}

TEST(FrameNotes, AColourProfileGoesWhenThePrimariesChange) {
  EXPECT_EQ(notes_left(false, {.primaries = Primaries::bt2020}), std::pair(0UL, 1UL));
}

}  // namespace
}  // namespace reelay

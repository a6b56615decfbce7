#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "filters/core/chain/preset.hpp"
#include "pipeline/backend.hpp"
#include "pipeline/one_frame.hpp"
#include "pipeline/plan/planner.hpp"
#include "ui/model/clip_range.hpp"
#include "ui/model/draft_text.hpp"
#include "ui/model/marking.hpp"

namespace reelay::ui {
namespace {

const FrameFormat grey_input{
    .size = {320, 180}, .pixels = PixelFormat::gray(), .color = {.range = Range::full}};

/// The draft with another first filter, as the window would make it.
Draft with_first(const Draft& earlier, std::string_view step, std::string* news = nullptr) {
  Draft draft = earlier;
  draft.slots[0].step = parse_chain(step)[0];
  const std::string said = carry_redactions(earlier, draft, grey_input);
  if (news != nullptr) *news = said;
  return draft;
}

/// Of a black picture with a white secret at 60:40:50:30, after the filters.
int bright_pixels(const Chain& chain) {
  const std::shared_ptr<Backend> backend = make_cpu_backend(1);
  const Frame frame = backend->host_pool().take_frame(grey_input);
  for (int y = 0; y < 180; ++y)
    for (int x = 0; x < 320; ++x)
      frame.view.data[0][y * frame.view.pitch[0] + x] =
          std::byte(x >= 60 && x < 110 && y >= 40 && y < 70 ? 255 : 0);
  const Frame result = filter_one_frame(*backend, make_plan(chain, grey_input), frame);
  int count = 0;
  for (int y = 0; y < result.format.size.height; ++y)
    for (int x = 0; x < result.format.size.width; ++x)
      count += result.view.data[0][y * result.view.pitch[0] + x] > std::byte{128} ? 1 : 0;
  return count;
}

TEST(Redaction, StaysOnWhatItHidThroughAnyChangeBeforeIt) {
  for (const std::string between : {"blur=0", "rotate=90", "flip=both,resize=300x200"}) {
    Draft draft = Draft::of(parse_chain("rotate=0,redact=60:40:50:30"));
    Draft longer = draft;
    for (const Step& step : parse_chain(between)) {
      longer.add(step);
      longer.move(longer.slots.size() - 1, longer.slots.size() - 2);
    }
    carry_redactions(draft, longer, grey_input);
    draft = longer;
    for (const char* step :
         {"crop=30:20:200:120", "crop=80:50:200:100", "flip", "flip=vertical", "rotate=90", "rotate=180",
          "rotate=-90", "resize=x90", "resize=500x100", "resize=200x160:fit=cover",
          "resize=100x100:fit=inside", "pad=400x400", "pad=600x200"}) {
      draft = with_first(draft, step);
      Chain chain = draft.chain();
      EXPECT_EQ(bright_pixels(chain), 0) << to_string(chain);
      const double covered = chain.back().number("width") * chain.back().number("height");
      chain.pop_back();
      EXPECT_LT(covered, 1.35 * bright_pixels(chain)) << to_string(draft.chain());
    }
  }
}

TEST(Redaction, ComesBackWholeAfterBeingCutOffEvenThroughAPreset) {
  const Draft drawn = Draft::of(parse_chain("crop=0:0:320:180,redact=60:40:50:30"));
  for (const char* crop : {"crop=100:60:100:100", "crop=200:100:100:60"}) {
    const Draft saved = parse_draft(to_preset_text(with_first(drawn, crop)));
    EXPECT_EQ(with_first(saved, "crop=0:0:320:180").chain(), drawn.chain());
  }
}

TEST(Redaction, ThatWasMovedByHandHidesItsNewPlace) {
  Draft draft = with_first(Draft::of(parse_chain("rotate=0,redact=60:40:50:30")), "flip");
  draft.slots[1].step = parse_chain("redact=0:0:10:10")[0];
  EXPECT_EQ(to_string(with_first(draft, "rotate=0").slots[1].step), "redact=310:0:10:10");
}

TEST(Redaction, WarnsWhereItCannotFollow) {
  std::string news;
  const Draft draft = Draft::of(parse_chain("flip,follow=160x90,redact=60:40:50:30"));
  EXPECT_EQ(with_first(draft, "flip=vertical", &news).slots[2], draft.slots[2]);
  EXPECT_THAT(news, testing::HasSubstr("check what it hides"));
}

TEST(Handles, HoldTheShapeAndStayInThePicture) {
  const Box box{{100, 100}, {260, 190}};
  const Vec picture{320, 400};
  EXPECT_EQ(dragged({box, {1, 1}}, {500, 0}, 2.0F, picture), (Box{{100, 100}, {320, 210}}));
  EXPECT_EQ(dragged({box, {0, -1}}, {0, 40}, 2.0F, picture), (Box{{130, 140}, {230, 190}}));
  EXPECT_EQ(dragged({box, {-1, 0}}, {200, 7}, {}, picture), (Box{{260, 100}, {300, 190}}));
  EXPECT_EQ(dragged({box}, {500, -500}, {}, picture), (Box{{160, 0}, {320, 90}}));
}

TEST(Handles, PutAnOverlayWhereItWasDraggedWhateverItsAnchor) {
  ChainInput input(grey_input);
  input.pictures["logo.png"] = {{.size = {40, 20}}};
  const Box goal{{30, 50}, {110, 90}};
  for (const std::string at : {"top-left", "center", "bottom-right", "top"}) {
    Draft draft = Draft::of(parse_chain("overlay=logo.png:x=6:y=8:at=" + at));
    Step& step = draft.slots[0].step;
    step = placed(step, ChainLayout(draft, input).place(0), goal, grey_input.size);
    EXPECT_EQ(ChainLayout(draft, input).place(0), goal) << at;
    EXPECT_EQ(step.size("size"), (Size{80, 0}));
  }
}

TEST(DraftText, KeepsBypassedFiltersOutOfWhatAPresetRuns) {
  Draft draft = Draft::of(parse_chain("text='a # b',blur=3,flip"));
  draft.slots[0].bypassed = draft.slots[2].bypassed = true;
  EXPECT_EQ(parse_draft(to_preset_text(draft)), draft);
  EXPECT_EQ(to_string(parse_preset(to_preset_text(draft))), "blur=3");
  EXPECT_THAT(parse_draft("# bypassed: for now\n").slots, testing::IsEmpty());
}

TEST(ClipRange, HoldsTheFramesAtBothPoints) {
  const auto frame = [](int number) { return FrameTime{number * 1001LL, 1001, {1, 30000}}; };
  ClipRange range;
  range.begin_at(frame(2));
  range.end_at(frame(4), {});
  const ReaderOptions options = range.applied_to({});
  EXPECT_EQ(std::pair(options.start, options.duration.value()), std::pair(0.066, 0.1));
  range.begin_at(frame(4));
  EXPECT_TRUE(range.out);
  range.begin_at(frame(5));
  EXPECT_FALSE(range.out);
}

}  // namespace
}  // namespace reelay::ui

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "ui/model/convert_line.hpp"
#include "ui/model/edit_history.hpp"
#include "ui/model/scopes.hpp"
#include "ui/model/slider_scale.hpp"
#include "ui/model/view_geometry.hpp"

namespace reelay::ui {
namespace {

Draft draft_of(std::string_view text) { return Draft::of(parse_chain(text)); }

TEST(Draft, ReordersAndBypasses) {
  Draft draft = draft_of("blur=1,sharpen=2,blur=3");
  draft.move(0, 2);
  EXPECT_EQ(to_string(draft.chain()), "sharpen=2,blur=3,blur=1");
  draft.slots[1].bypassed = true;
  EXPECT_EQ(to_string(draft.chain()), "sharpen=2,blur=1");
}

TEST(EditHistory, UndoesAWholeDragAtOnce) {
  EditHistory history(draft_of("blur=1"));
  for (const char* text : {"blur=3", "blur=4", "blur=5"}) history.change(draft_of(text));
  history.undo();
  EXPECT_EQ(history.current(), draft_of("blur=1"));
  EXPECT_FALSE(history.can_undo());
  history.redo();
  EXPECT_EQ(history.current(), draft_of("blur=5"));
}

TEST(EditHistory, ForgetsWhatWasUndoneOnceSomethingElseIsDone) {
  EditHistory history(draft_of(""));
  history.change(draft_of("blur=3"));
  history.undo();
  history.change(draft_of("sharpen=2"));
  EXPECT_FALSE(history.can_redo());
}

TEST(SliderScale, ReachesBothEndsWithShortNumbers) {
  const NumberKind kind{0.1, 200, 5};
  EXPECT_EQ(slider_value(kind, 0), 0.1);
  EXPECT_EQ(slider_value(kind, 1), 5);
  EXPECT_EQ(to_string(Value{slider_value(kind, 0.3333F)}), "1.73");
  EXPECT_EQ(slider_share(kind, 150), 1);
}

TEST(ConvertLine, KeepsNamesFromTheShell) {
  ConvertJob job{.input = InputName("-it's $(here).mp4"), .output = OutputName("out.mp4")};
  job.settings = {.chain = parse_chain("blur=3,sharpen=0.5"), .fuse = false};
  job.reader.color = {Matrix::bt601, Range::full};
  EXPECT_EQ(
      convert_line(job),
      R"(reelay convert './-it'\''s $(here).mp4' -o out.mp4 -f blur=3,sharpen=0.5 --input-color bt601:full --fuse off)");
}

TEST(ConvertLine, LeavesSecretsOut) {
  ConvertJob job{.input = InputName("rtsp://me:two words@host/cam"), .output = OutputName("out.mp4")};
  job.settings.chain = parse_chain("overlay='rtmp://host/live/key'");
  EXPECT_EQ(convert_line(job),
            R"(reelay convert 'rtsp://***@host/cam' -o out.mp4 -f 'overlay='\''rtmp://host/live/***'\''')");
}

TEST(ViewGeometry, ShowsAnamorphicVideoInItsShape) {
  const Vec shape = display_size({.size = {1440, 1080}, .pixel_aspect = {4, 3}});
  EXPECT_EQ(fit_inside(shape, {{0, 0}, {960, 1000}}), (Box{{0, 230}, {960, 770}}));
}

TEST(ViewGeometry, ZoomsAroundTheMouseAndKeepsThePictureInSight) {
  const Vec shape{800, 400};
  const Box area{{0, 0}, {800, 400}};
  Viewpoint viewpoint;
  viewpoint.zoom_by(2, {200, 100}, shape, area);
  EXPECT_EQ(viewpoint.place(shape, area), (Box{{-200, -100}, {1400, 700}}));
  viewpoint.pan_by({5000, 5000}, shape, area);
  EXPECT_EQ(viewpoint.place(shape, area).min, (Vec{0, 0}));
}

TEST(Scopes, CountEachChannelAndPlaceLumaByHeight) {
  FramePool pool;
  const Frame frame = pool.take_frame({{64, 32}, PixelFormat::rgb(8, Packing::bgra)});
  for (int y = 0; y < 32; ++y)
    for (int x = 0; x < 64; ++x)
      std::memcpy(frame.view.data[0] + y * frame.view.pitch[0] + 4 * x,
                  x < 16 ? "\xff\xff\xff\xff" : "\x10\0\0\xff", 4);

  const Scopes scopes = measure_scopes(frame, pool);
  EXPECT_FLOAT_EQ(scopes.histogram[0][255], 0.25F);
  EXPECT_FLOAT_EQ(scopes.histogram[0][0], 0.75F);
  EXPECT_FLOAT_EQ(scopes.histogram[2][16], 0.75F);
  const auto green = [&](int x, int y) {
    return std::to_integer<int>(scopes.waveform.view.data[0][y * scopes.waveform.view.pitch[0] + 4 * x + 1]);
  };
  EXPECT_EQ(green(10, 0), 255);
  EXPECT_LT(green(300, 0), 20);
  EXPECT_EQ(green(300, Scopes::waveform_size.height - 1), 255);
}

}  // namespace
}  // namespace reelay::ui

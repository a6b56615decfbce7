#include "pipeline/media/write/writer.hpp"

#include "pipeline/demo_picture.hpp"
#include "pipeline/media/write/encoder_settings.hpp"
#include "pipeline/media/write/output_plan.hpp"
#include "tests/pipeline/media/media_test.hpp"

namespace reelay {
namespace {

using Writer = MediaTest;

TEST_F(Writer, BeginsAtItsFirstFrameAndCarriesOnAClockThatGoesBack) {
  const DemoPicture picture({64, 48});
  FramePool pool;
  MediaWriter writer(OutputName(path("out.mp4")), {.speed = "ultrafast"}, {25, 1}, nullptr, {});
  ASSERT_EQ(writer.choose_format({.format = picture.format()}), picture.format());
  for (const std::int64_t milliseconds : {9000, 9040, 9200, 0, 80}) {
    Frame frame = picture.draw(milliseconds, pool);
    frame.time = {milliseconds, 40, {1, 1000}};
    writer.write(frame);
  }
  EXPECT_FALSE(std::filesystem::exists(path("out.mp4")));
  writer.finish();

  MediaReader reader(InputName(path("out.mp4")), {}, nullptr, {});
  std::vector<double> times;
  for (const Frame& frame : read_all(reader)) times.push_back(frame.time.seconds());
  EXPECT_THAT(times, testing::Pointwise(testing::DoubleNear(1e-6), {0.0, 0.04, 0.2, 0.24, 0.32}));
}

TEST_F(Writer, LeavesNothingWithoutFrames) {
  EXPECT_THROW(MediaWriter(OutputName(path("out.mp4")), {}, {25, 1}, nullptr, {}).finish(), Error);
  EXPECT_THAT(files(), testing::IsEmpty());
}

TEST(OutputChoice, FollowsPictureAndCodec) {
  const auto chosen = [](const std::string& output, const EncoderOptions& options,
                         const PixelFormat& pixels) {
    const OutputFacts facts =
        choose_output(OutputName(output), options, {.format = {.size = {64, 48}, .pixels = pixels}}, {});
    return facts.codec + " " + to_string(facts.format.pixels);
  };
  EXPECT_EQ(chosen("a.mp4", {}, PixelFormat::yuv({1, 1})), "libx264 yuv420p");
  EXPECT_EQ(chosen("a.mp4", {}, PixelFormat::gray()), "libx264 yuv420p");
  EXPECT_EQ(chosen("a.mp4", {}, PixelFormat::yuv({2, 1}, 12)), "libx265 yuv420p12");
  EXPECT_EQ(chosen("a.mp4", {}, PixelFormat::rgb(16)), "libx265 yuv420p10");
  EXPECT_EQ(chosen("a.mp4", {.crf = 0}, PixelFormat::yuv({1, 1})), "libx264 yuv444p");
  EXPECT_EQ(chosen("a.WebM", {}, PixelFormat::yuv({2, 1}, 10)), "libvpx-vp9 yuv420p10");
  EXPECT_EQ(chosen("a.mkv", {.codec = "ffv1"}, PixelFormat::yuv({2, 1}, 10)), "ffv1 yuv422p10");
  EXPECT_EQ(chosen("a.mov", {.codec = "prores_ks"}, PixelFormat::yuv({2, 2})), "prores_ks yuv422p10");
  EXPECT_EQ(chosen("-", {}, PixelFormat::rgb()), "rawvideo yuv444p");
}

TEST(Nvenc, GetsQualityAndSpeedInItsOwnTerms) {
  for (const char* name : {"h264_nvenc", "hevc_nvenc"}) {
    const AVCodec* encoder = avcodec_find_encoder_by_name(name);
    if (encoder == nullptr) GTEST_SKIP() << "this FFmpeg has no " << name;
    const AvCodec codec = configure_encoder(*encoder, {.crf = 19.5, .speed = "slow"}, AV_PIX_FMT_YUV420P);
    const auto number = [&](const char* key) {
      double value = -1;
      av_opt_get_double(codec.get(), key, AV_OPT_SEARCH_CHILDREN, &value);
      return value;
    };
    const auto constant = [&](const char* value, const char* unit) {
      return static_cast<double>(av_opt_find(codec->priv_data, value, unit, 0, 0)->default_val.i64);
    };
    EXPECT_EQ(number("cq"), 19.5);
    EXPECT_EQ(number("preset"), constant("p5", "preset"));
    EXPECT_EQ(number("rc"), constant("vbr", "rc"));
    EXPECT_EQ(codec->bit_rate, 0) << "its default of 2 Mb/s would be a ceiling";
    EXPECT_NO_THROW(check_encoder_options(OutputName("a.mp4"), {.codec = name, .speed = "p7"}));
    EXPECT_THROW(check_encoder_options(OutputName("a.mp4"), {.codec = name, .speed = "p8"}), Error);
  }
}

TEST(Nvenc, GetsYuvThatItCanTag) {
  if (avcodec_find_encoder_by_name("hevc_nvenc") == nullptr) GTEST_SKIP() << "this FFmpeg has no hevc_nvenc";
  const EncoderOptions options{.codec = "hevc_nvenc"};
  const auto format = [&](const PixelFormat& pixels) {
    return plan_output({OutputName("a.mp4"), options}, options,
                       {.format = {.size = {64, 48}, .pixels = pixels}}, [](const std::string&) {})
        .pixel_format;
  };
  EXPECT_EQ(format(PixelFormat::rgb()), AV_PIX_FMT_YUV420P);
  EXPECT_EQ(format(PixelFormat::yuv({2, 2}, 10)), AV_PIX_FMT_P010);
}

}  // namespace
}  // namespace reelay

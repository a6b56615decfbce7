// Further pictures and live values, through a whole pipeline.

#include <gmock/gmock.h>

#include "pipeline/pipeline.hpp"
#include "tests/support/endpoints.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

std::vector<Frame> scenes(int count, const FrameFormat& format, int distinct) {
  std::vector<Frame> frames;
  for (int i = 0; i < count; ++i)
    frames.emplace_back(i < distinct ? to_frame(scene(format, i + 1)) : Frame(frames[i % distinct])).time = {
        i, 1, {1, 25}};
  return frames;
}

std::vector<Frame> clip_of(int count) { return scenes(count, format_of({48, 32}), 5); }

std::shared_ptr<PictureList> picture_with_alpha(int frames, double period) {
  PixelFormat pixels = PixelFormat::rgb(8, Packing::rgba);
  pixels.alpha = true;
  return std::make_shared<PictureList>(scenes(frames, format_of({20, 14}, pixels), frames), period);
}

struct Outcome {
  std::vector<std::uint64_t> digests;
  SubmitStats submits;
};

Outcome outcome_of(const std::shared_ptr<Backend>& backend, const std::shared_ptr<Source>& source,
                   const Settings& settings) {
  const auto sink = std::make_shared<RecordingSink>();
  Pipeline pipeline(backend, source, settings, {});
  pipeline.attach(sink);
  pipeline.start();
  pipeline.wait();
  return {sink->digests, pipeline.stats().submits};
}

using PicturesOnAGpu = OnProcessorOrFake;

TEST_P(PicturesOnAGpu, CauseNoCaptureAndGiveTheCpusBitsWithAnyLanes) {
  const std::vector<Frame> clip = clip_of(GetParam().name == "fake" ? 100 : 1000);
  const auto cpu = make_cpu_backend(1);
  if (GetParam().name != "fake" && !cpu->description().starts_with("AVX"))
    GTEST_SKIP() << "the same bits need fused multiply-adds, as in AVX2";
  for (const char* chain :
       {"overlay=video:x=3:y=5:size=30x,fade=in=1:out=2",
        "overlay=still:center:opacity=0.5,denoise,overlay=video:start=1:end=3,fps=30,fade=out=4"}) {
    // Slower than the input, so that lanes read frames that others have uploaded.
    Settings settings{
        .chain = parse_chain(chain),
        .pictures = {{"video", picture_with_alpha(7, 0.1)}, {"still", picture_with_alpha(1, 1)}}};
    const Outcome on_cpu = outcome_of(cpu, std::make_shared<FrameList>(clip), settings);
    for (const Mode mode : {Mode::graph, Mode::stream}) {
      for (const int lanes : {1, 4, 8}) {
        settings.mode = mode;
        settings.lanes = lanes;
        const Outcome outcome = outcome_of(backend_, std::make_shared<FrameList>(clip), settings);
        EXPECT_EQ(outcome.digests, on_cpu.digests) << chain << ", " << lanes << " lanes, " << to_string(mode);
        EXPECT_EQ(outcome.submits.captures.count, mode == Mode::graph ? lanes : 0) << chain;
      }
    }
  }
}

REELAY_TEST_ON((std::vector<Processor>{{"cuda"}, {"fake"}}), PicturesOnAGpu);

TEST(Pictures, AreUploadedAndPreparedOnceForEachOfTheirFrames) {
  const auto work_for = [](const std::shared_ptr<PictureList>& picture, const char* chain) {
    const auto gpu = std::make_shared<FakeGpu>();
    outcome_of(gpu, std::make_shared<FrameList>(clip_of(50)),
               {.chain = parse_chain(chain), .pictures = {{"top", picture}}});
    return std::pair(gpu->uploads - 50, gpu->jobs - 50 * 3);
  };
  const auto [uploads, jobs] = work_for(picture_with_alpha(1, 1), "overlay=top");
  EXPECT_EQ(uploads, 1);
  EXPECT_LT(jobs, 20);
  EXPECT_EQ(work_for(picture_with_alpha(3, 0.5), "overlay=top"), std::pair(4, 4 * jobs));
}

TEST(Pictures, AreNotAskedForOutsideTheirSpan) {
  const auto picture = picture_with_alpha(3, 0.04);
  outcome_of(make_cpu_backend(1), std::make_shared<FrameList>(clip_of(50)),
             {.chain = parse_chain("overlay=top:start=1:end=1.2"), .pictures = {{"top", picture}}});
  EXPECT_EQ(picture->asked, 1 + 5);
}

/// Has no frame until it is told to.
class LatePicture : public PictureList {
 public:
  using PictureList::PictureList;
  std::optional<Frame> first() const override { return has_come ? PictureList::first() : std::nullopt; }

  std::atomic<bool> has_come = false;
};

TEST(Pictures, ALiveOneThatHasNoFrameYetHoldsNothingUp) {
  const auto camera = std::make_shared<LatePicture>(scenes(2, format_of({16, 8}), 2));
  const std::vector<Frame> clip = clip_of(60);
  const auto source = std::make_shared<FrameList>(clip);
  source->before_read = [&](std::size_t i) { camera->has_come = i >= 40; };
  const Outcome outcome = outcome_of(std::make_shared<FakeGpu>(), source,
                                     {.chain = parse_chain("overlay=cam"), .pictures = {{"cam", camera}}});
  ASSERT_EQ(outcome.digests.size(), 60);
  EXPECT_EQ(outcome.digests[10], digest(clip[10]));
  EXPECT_NE(outcome.digests[50], digest(clip[50]));
}

}  // namespace
}  // namespace reelay::test

// Filters that read other frames or the time, through a whole pipeline.

#include <gmock/gmock.h>

#include <future>

#include "pipeline/pipeline.hpp"
#include "pipeline/plan/plan.hpp"
#include "tests/support/endpoints.hpp"
#include "tests/support/fake_gpu.hpp"
#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

using Digests = std::vector<std::uint64_t>;

/// Alike enough that each frame leaves its mark on its neighbours.
std::vector<Image> noisy_clip(unsigned count) {
  FrameFormat format = format_of({40, 24});
  format.fields = FieldOrder::top_first;
  std::vector<Image> clip;
  for (unsigned i = 0; i < count; ++i) clip.push_back(with_noise(scene(format), 4, i));
  return clip;
}

/// A second apart.
std::vector<Frame> timed(std::span<const Image> clip, int first_second = 0) {
  std::vector<Frame> frames;
  for (const Image& image : clip) frames.emplace_back(to_frame(image)).time = {first_second++, 1, {1, 1}};
  return frames;
}

template <class Item>
std::vector<Item> joined(std::vector<Item> first, const std::vector<Item>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class Neighbours : public OnProcessorOrFake {
 protected:
  /// Each frame on a fresh lane, with its neighbours given outright.
  Digests expected(std::string_view chain, std::span<const Image> clip) {
    Digests digests;
    for (std::size_t i = 0; i < clip.size(); ++i) {
      for (int field = 0; field < output_of(parse_chain(chain), clip[i].format).rate.factor.num; ++field) {
        const RunOptions options{.before = clip.first(i),
                                 .after = clip.subspan(i + 1),
                                 .field = field,
                                 .second = static_cast<int>(i)};
        digests.push_back(digest(to_frame(filtered(chain, clip[i], options))));
      }
    }
    return digests;
  }

  void prepare(std::vector<Frame> frames, const Settings& settings) {
    source_ = std::make_shared<FrameList>(std::move(frames));
    sink_ = std::make_shared<RecordingSink>();
    pipeline_.emplace(backend_, source_, settings, Notify{});
    pipeline_->attach(sink_);
  }

  Digests run() {
    pipeline_->start();
    pipeline_->wait();
    return sink_->digests;
  }

  void TearDown() override {
    pipeline_.reset();
    OnProcessor::TearDown();
  }

  std::shared_ptr<FrameList> source_;
  std::shared_ptr<RecordingSink> sink_;
  std::optional<Pipeline> pipeline_;
};

TEST_P(Neighbours, AreTheSameInEveryModeWithAnyLanesToTheEnd) {
  for (const char* chain :
       {"denoise", "deinterlace", "deinterlace=field,resize=20x12,denoise", "denoise,deinterlace=field",
        "redact=3:3:20:10:start=2:end=7,denoise", "deinterlace=field,redact=0:0:9:9:start=2.5:end=3",
        "sharpen,crop=2:2:30:20,denoise,denoise"}) {
    for (const unsigned count : {1, 2, 14}) {
      const std::vector<Image> clip = noisy_clip(count);
      const Digests right = expected(chain, clip);
      for (const Mode mode : {Mode::graph, Mode::stream}) {
        for (const int lanes : {1, 5}) {
          prepare(timed(clip), {parse_chain(chain), mode, true, lanes});
          EXPECT_EQ(run(), right) << chain << ", " << count << " frames, " << lanes << " lanes, "
                                  << to_string(mode);
        }
      }
    }
  }
}

TEST_P(Neighbours, AreNotTakenFromAcrossASeek) {
  const char* chain = "deinterlace,denoise";
  const std::vector<Image> clip = noisy_clip(10);
  const auto first = std::span(clip).first(5);
  const auto second = std::span(clip).last(5);
  const Digests right = joined(expected(chain, first), expected(chain, second));
  ASSERT_NE(right, expected(chain, clip));
  for (const int target : {0, 104, 120}) {
    prepare(joined(timed(first, 100), timed(second, target)), {parse_chain(chain)});
    EXPECT_EQ(run(), right) << target;
  }
}

TEST_P(Neighbours, AreNotTakenFromAnotherSize) {
  const std::vector<Image> first = noisy_clip(3);
  const std::vector second(3, scene(format_of({18, 10})));
  prepare(joined(timed(first), timed(second, 3)), {parse_chain("deinterlace,denoise")});
  EXPECT_EQ(run(), joined(expected("deinterlace,denoise", first),
                          expected("deinterlace,resize=40x24,denoise", second)));
}

TEST_P(Neighbours, FramesOfAnotherSizeAreFittedBeforeTheFirstFilterThatMeasures) {
  const std::vector first{scene(format_of({40, 24}))};
  const std::vector second{scene(format_of({80, 48}))};
  for (const auto& [chain, for_second] : {std::pair{"crop=20:10:20:14", "resize=40x24,crop=20:10:20:14"},
                                          {"redact=8:4:9:9", "resize=40x24,redact=8:4:9:9"},
                                          {"resize=x36,redact=8:4:9:9", "resize=x36,redact=8:4:9:9"}}) {
    prepare(joined(timed(first), timed(second, 1)), {parse_chain(chain)});
    EXPECT_EQ(run(), joined(expected(chain, first), expected(for_second, second))) << chain;
  }
}

TEST_P(Neighbours, FieldsShareTheirFramesTime) {
  std::vector<double> seconds;
  prepare(timed(noisy_clip(3), 7), {parse_chain("deinterlace=field")});
  sink_->on_write = [&](const Frame& frame) {
    seconds.push_back(frame.time.seconds());
    EXPECT_EQ(static_cast<double>(frame.time.duration) * frame.time.tick.value(), 0.5);
  };
  run();
  EXPECT_THAT(seconds, testing::ElementsAre(7, 7.5, 8, 8.5, 9, 9.5));
}

TEST_P(Neighbours, AnEditLosesNoFrameAndNoPast) {
  const std::array chains{"deinterlace,denoise=4", "deinterlace,denoise=9,blur=1"};
  const std::vector<Image> clip = noisy_clip(40);
  const std::array right{expected(chains[0], clip), expected(chains[1], clip)};
  prepare(timed(clip), {parse_chain(chains[0])});
  source_->before_read = [&](std::size_t i) {
    pipeline_->apply({parse_chain(chains.at(i / 3 % 2)), i % 2 == 0 ? Mode::graph : Mode::stream, true,
                      static_cast<int>(1 + i / 7)});
  };
  const Digests digests = run();
  ASSERT_EQ(digests.size(), clip.size());
  for (std::size_t i = 0; i < clip.size(); ++i)
    EXPECT_THAT(digests[i], testing::AnyOf(right[0][i], right[1][i])) << i;
  EXPECT_EQ(digests.back(), right[1].back());
}

TEST_P(Neighbours, APausedFrameIsShownAtOnceAndKeepsItsPastWhenItComesAgain) {
  const std::vector<Image> clip = noisy_clip(5);
  std::vector<Frame> frames = timed(clip);
  frames.back().paused = true;
  frames.push_back(frames.back());
  prepare(frames, {parse_chain("deinterlace,denoise")});
  std::promise<void> shown;
  sink_->on_write = [&](const Frame&) {
    if (sink_->digests.size() == 4) shown.set_value();
  };
  source_->before_read = [&](std::size_t i) {
    if (i == 5) {
      EXPECT_EQ(shown.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready);
    }
  };
  Digests right = expected("deinterlace,denoise", clip);
  right.push_back(right.back());
  EXPECT_EQ(run(), right);
}

TEST_P(Neighbours, WhatWasMadeInAPauseIsNoPastOfLaterFrames) {
  const std::vector<Image> clip = noisy_clip(8);
  std::vector<Frame> frames = timed(clip);
  frames[3].paused = true;
  prepare(frames, {parse_chain("deinterlace,denoise")});
  Digests right = expected("deinterlace,denoise", clip);
  right[3] = expected("deinterlace,denoise", std::span(clip).first(4)).back();
  EXPECT_EQ(run(), right);
}

TEST_P(Neighbours, TheUnfilteredPictureIsOfTheSameFrame) {
  const std::vector<Image> clip = noisy_clip(9);
  prepare(timed(clip), {parse_chain("blur,deinterlace=order=tff,denoise")});
  const std::array before{std::make_shared<RecordingSink>(), std::make_shared<RecordingSink>()};
  before[0]->wishes = {.filtered = false};
  before[1]->wishes = {.filtered = false, .extra = parse_chain("blur,deinterlace=order=tff")};
  for (const auto& sink : before) pipeline_->attach(sink);
  run();
  EXPECT_EQ(before[0]->digests, expected("", clip));
  EXPECT_EQ(before[1]->digests, expected("blur,deinterlace=order=tff", clip));
}

TEST_P(Neighbours, RedactHidesEveryFrameThatShowsItsSpan) {
  const auto hidden = [&](const char* chain, std::vector<Frame> frames) {
    prepare(std::move(frames), {parse_chain(chain)});
    std::vector<double> seconds;
    sink_->on_write = [&](const Frame& frame) {
      if (frame.view.data[0][0] == std::byte{235}) seconds.push_back(frame.time.seconds());
    };
    run();
    return seconds;
  };
  using testing::ElementsAre;
  const std::vector<Frame> frames = timed(std::vector(9, flat(format_of({16, 8}), {90, 128, 128})));
  EXPECT_THAT(hidden("redact=0:0:4:4:white:2:4", frames), ElementsAre(2, 3));
  EXPECT_THAT(hidden("redact=0:0:4:4:white:2.5:2.6", frames), ElementsAre(2));
  EXPECT_THAT(hidden("denoise,redact=0:0:4:4:white:2:3", frames), ElementsAre(2, 3, 4, 5));
  EXPECT_THAT(hidden("deinterlace=order=tff,redact=0:0:4:4:white:2:3", frames), ElementsAre(1, 2, 3));
  EXPECT_THAT(hidden("redact=0:0:4:4:white:4:5", {frames[0], frames[1], frames[8]}), ElementsAre(1));
}

TEST(History, AChainCostsTheSumOfItsFilters) {
  const auto work_for = [](const std::string& chain) {
    const auto gpu = std::make_shared<FakeGpu>();
    Pipeline pipeline(gpu, std::make_shared<FrameList>(timed(noisy_clip(30))), {parse_chain(chain)}, {});
    pipeline.attach(std::make_shared<RecordingSink>());
    pipeline.start();
    pipeline.wait();
    return std::array{gpu->uploads.load(), gpu->jobs.load(), gpu->starts.load()};
  };
  using testing::ElementsAre;
  EXPECT_THAT(work_for("denoise"), ElementsAre(30, 90, 30));
  EXPECT_THAT(work_for("resize=20x12,denoise"), ElementsAre(30, 2 * 90, 30));
  EXPECT_THAT(work_for("denoise,denoise,denoise,denoise,denoise,denoise,denoise,denoise"),
              ElementsAre(30, 8 * 90, 30));
  // One more run fills the history that the first frame looks ahead into.
  EXPECT_THAT(work_for("adjust=1,deinterlace,denoise"), ElementsAre(30, 3 * 90, 31));
}

REELAY_TEST_ON(joined(both_backends(), {{"fake"}}), Neighbours);

}  // namespace
}  // namespace reelay::test

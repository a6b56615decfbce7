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

class Neighbours : public OnProcessor {
 protected:
  void SetUp() override {
    if (GetParam().name != "fake") return OnProcessor::SetUp();
    backend_ = std::make_shared<FakeGpu>();
  }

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
        "redact=3:3:20:10:start=2:end=7,denoise", "deinterlace=field,redact=0:0:9:9:start=2.5:end=3"}) {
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
  EXPECT_EQ(run(), joined(expected("deinterlace,denoise", first), expected("deinterlace,denoise", second)));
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

REELAY_TEST_ON(joined(both_backends(), {{"fake"}}), Neighbours);

}  // namespace
}  // namespace reelay::test

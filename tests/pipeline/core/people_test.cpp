// The filters that have networks and states, through a whole pipeline.

#include <gmock/gmock.h>

#include "pipeline/pipeline.hpp"
#include "pipeline/plan/plan.hpp"
#include "pipeline/scheduler.hpp"
#include "pipeline/sequencer.hpp"
#include "tests/support/endpoints.hpp"
#include "tests/support/models_folder.hpp"
#include "tests/support/portrait.hpp"
#include "tests/support/processors.hpp"

namespace reelay::test {
namespace {

/// She walks to the right, and is gone in the sixth frame.
std::vector<Frame> walking_clip() {
  const FrameFormat format = format_of({256, 144});
  std::vector<Image> images;
  for (int i = 0; i < 10; ++i) images.push_back(portrait(format, {i == 5 ? 999 : 6 * i, 0}));
  return as_clip(images);
}

class People : public OnProcessorOrFake {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_MODELS();
    OnProcessorOrFake::SetUp();
  }

  static std::vector<std::uint64_t> digests_on(const std::shared_ptr<Backend>& backend,
                                               const std::vector<Frame>& clip, const Settings& settings,
                                               Sightings* sightings = nullptr) {
    const auto sink = std::make_shared<RecordingSink>();
    Pipeline pipeline(backend, std::make_shared<FrameList>(clip), settings, {});
    pipeline.attach(sink);
    pipeline.start();
    pipeline.wait();
    if (sightings != nullptr) *sightings = pipeline.stats().sightings;
    return sink->digests;
  }
};

TEST_P(People, LookTheSameInEveryModeWithAnyLanes) {
  const std::vector<Frame> clip = walking_clip();
  for (const char* text : {"faces=detail=192,background=red", "background,denoise,follow=64x96"}) {
    const Chain chain = parse_chain(text);
    const auto right = digests_on(make_cpu_backend(1), clip, {chain});
    EXPECT_EQ(digests_on(backend_, clip, {chain, Mode::graph, true, 5}), right) << text;
    EXPECT_EQ(digests_on(backend_, clip, {chain, Mode::stream, true, 3}), right) << text;
  }
}

TEST_P(People, FramesWithFacesAreCounted) {
  Sightings sightings;
  digests_on(backend_, walking_clip(), {parse_chain("faces=detail=192")}, &sightings);
  EXPECT_EQ(sightings.frames, 10);
  EXPECT_EQ(sightings.with_faces, 9);
}

TEST_P(People, AreRememberedThroughEditsButNotThroughASeek) {
  const Chain chain = parse_chain("faces=detail=192,denoise");
  const auto run = [&](const std::vector<Frame>& clip, bool edits) {
    Sequencer sequencer(*backend_, [&](const ChainInput& input) { return make_plan(chain, input); }, {});
    Scheduler scheduler(*backend_, 1);
    std::vector<std::uint64_t> digests;
    for (const Frame& frame : clip) {
      if (edits) sequencer.replan({});
      sequencer.push(frame);
      while (sequencer.ready()) {
        Work work = sequencer.take();
        work.outputs = {backend_->host_pool().take_frame(work.plan->outputs[0])};
        scheduler.submit(std::move(work), Mode::graph);
        for (const Frame& output : scheduler.retire()) digests.push_back(digest(output));
      }
    }
    return digests;
  };
  std::vector<Frame> clip = walking_clip();
  EXPECT_EQ(run(clip, true), run(clip, false));
  clip[5].sought = true;
  EXPECT_EQ(run(clip, false)[5], run({clip[5]}, false)[0]);
}

REELAY_TEST_ON((std::vector<Processor>{{"fake"}, {"cuda"}}), People);

int count_networks(std::string_view chain) {
  int count = 0;
  const auto plan = make_plan(parse_chain(chain), format_of({640, 360}));
  for (const Stage& stage : plan->stages) {
    for (const Job& job : stage) count += std::holds_alternative<Inference>(job.head) ? 1 : 0;
  }
  return count;
}

TEST(PeoplePlans, LookForFacesOnceUnlessThePictureHasMoved) {
  SKIP_WITHOUT_MODELS();
  EXPECT_EQ(count_networks("faces,denoise,resize=x240,background,follow=90x160"), 2);
  EXPECT_EQ(count_networks("background,crop=0:0:300:300,follow=90x160"), 3);
  EXPECT_THAT(make_plan(parse_chain("faces,flip,follow=90x160"), format_of({640, 360}))->notes,
              testing::Contains(testing::HasSubstr("follow cannot see the faces")));
}

}  // namespace
}  // namespace reelay::test

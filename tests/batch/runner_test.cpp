#include "batch/runner.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <fstream>
#include <latch>
#include <mutex>
#include <set>
#include <thread>

#include "base/text_file.hpp"
#include "batch/crew.hpp"

namespace reelay {
namespace {

namespace fs = std::filesystem;
using testing::Each;
using testing::Field;
using Behaviour = std::function<Outcome(const Seat&, const Task&)>;

Outcome copy_input(const Task& task) {
  fs::copy_file(task.input, task.output);
  return {.state = FileState::converted, .frames = 1};
}

Outcome refused_encoder() {
  Outcome outcome = failed_outcome(Fault::runtime, "no further encoder");
  outcome.encoder_busy = true;
  return outcome;
}

class FakeWorker final : public Worker {
 public:
  FakeWorker(Seat seat, Behaviour behaviour) : seat_(seat), behaviour_(std::move(behaviour)) {}
  Outcome convert(const Task& task, const TaskProgress& /*progress*/,
                  const std::stop_token& /*stop*/) override {
    return behaviour_(seat_, task);
  }

 private:
  Seat seat_;
  Behaviour behaviour_;
};

/// Twelve small inputs, and workers that behave as each test says.
class BatchRunner : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    for (int i = 0; i < 12; ++i) std::ofstream(folder_ + "/" + std::to_string(i) + ".mov") << "clip " << i;
  }
  void TearDown() override { fs::remove_all(folder_); }

  BatchPlan plan() const { return plan_batch({.inputs = {folder_}, .output_folder = folder_ + "/out"}); }
  Ledger ledger() const { return Ledger({.folder = folder_ + "/out", .settings = "some"}); }

  std::vector<Outcome> run(std::vector<Seat> seats, const Behaviour& behaviour,
                           const BatchHooks& hooks = {}) {
    const auto start = [&](const Seat& seat, const std::stop_token&) {
      if (seat.device == lost_device_) throw Error(Fault::runtime, "the GPU is lost");
      ++started_;
      return std::make_unique<FakeWorker>(seat, behaviour);
    };
    const BatchPlan files = plan();
    std::vector<Outcome> outcomes = review_batch(files, ledger(), {});
    run_batch(files, ledger(), {std::move(seats), start, {}, std::chrono::milliseconds(1), 3}, hooks,
              outcomes);
    return outcomes;
  }

  std::string folder_ = testing::TempDir() + "reelay-XXXXXX";
  std::atomic<int> started_ = 0;
  int lost_device_ = -1;
};

auto all_are(FileState state) {
  return testing::AllOf(testing::SizeIs(12), Each(Field(&Outcome::state, state)));
}
Outcome copying(const Seat& /*seat*/, const Task& task) { return copy_input(task); }

TEST(Crew, FollowsCoresMemoryAndGpus) {
  constexpr std::int64_t gibibyte = 1 << 30;
  EXPECT_EQ(plan_crew({8, 64 * gibibyte, {}}, 0, true).size(), 5);
  EXPECT_EQ(plan_crew({8, 5 * gibibyte, {}}, 0, true).size(), 2);
  EXPECT_EQ(plan_crew({1, gibibyte, {}}, 0, true).size(), 1);
  EXPECT_EQ(plan_crew({128, 512 * gibibyte, {0, 1}}, 0, true).size(), 16);
  EXPECT_EQ(plan_crew({4, 64 * gibibyte, {0, 1, 2, 3}}, 0, true).size(), 4);
  EXPECT_THAT(plan_crew({8, 64 * gibibyte, {0}}, 4, false), Each(Field(&Seat::try_nvdec, false)));
}

TEST_F(BatchRunner, FilesGoToEveryGpuAndBothDecodersAtOnce) {
  std::latch all_at_work(6);
  std::mutex mutex;
  std::set<std::pair<int, bool>> used;
  const auto outcomes =
      run(plan_crew({.devices = {0, 1, 5}}, 6, true), [&](const Seat& seat, const Task& task) {
        std::unique_lock lock(mutex);
        const bool is_first = used.emplace(seat.device, task.try_nvdec).second;
        lock.unlock();
        if (is_first) all_at_work.arrive_and_wait();
        return copy_input(task);
      });
  EXPECT_THAT(outcomes, all_are(FileState::converted));
  EXPECT_EQ(used, (std::set<std::pair<int, bool>>{
                      {0, false}, {0, true}, {1, false}, {1, true}, {5, false}, {5, true}}));
  EXPECT_EQ(started_, 6);
}

TEST_F(BatchRunner, SaysOnceWhatNvdecMissesUnlessItWasAskedForOrUnused) {
  const auto notices = [&](bool automatic, const char* decoder) {
    fs::remove_all(folder_ + "/out");
    std::vector<std::string> lines;
    const auto decode = [&](const Seat&, const Task& task) {
      Outcome outcome = copy_input(task);
      outcome.decoder = decoder;
      return outcome;
    };
    run(std::vector<Seat>(3, {.try_nvdec = automatic}), decode,
        {.notify = [&](const std::string& line) { lines.push_back(line); }});
    return lines;
  };
  EXPECT_THAT(notices(true, "nvdec"), testing::ElementsAre(nvdec_notice));
  EXPECT_THAT(notices(true, "software"), testing::IsEmpty());
  EXPECT_THAT(notices(false, "nvdec"), testing::IsEmpty());
}

TEST_F(BatchRunner, FilesWaitTheirTurnForAnEncoder) {
  std::atomic<bool> encoder_open = false;
  std::atomic<int> refusals = 0;
  const auto outcomes = run(std::vector<Seat>(4), [&](const Seat&, const Task& task) {
    if (encoder_open.exchange(true)) {
      ++refusals;
      return refused_encoder();
    }
    while (refusals < 3) std::this_thread::yield();
    encoder_open = false;
    return copy_input(task);
  });
  EXPECT_THAT(outcomes, all_are(FileState::converted));
  EXPECT_EQ(started_, 4);
}

TEST_F(BatchRunner, AnEncoderThatIsNeverFreeFailsInTheEnd) {
  EXPECT_THAT(run(std::vector<Seat>(3), [](const Seat&, const Task&) { return refused_encoder(); }),
              all_are(FileState::failed));
}

TEST_F(BatchRunner, ALostContextCostsOneFileAndOneWorker) {
  const auto outcomes = run({{}}, [](const Seat&, const Task& task) {
    const Outcome copied = copy_input(task);
    return task.input.ends_with("/3.mov") ? failed_outcome(Fault::runtime, "illegal address") : copied;
  });
  EXPECT_EQ(std::ranges::count(outcomes, FileState::converted, &Outcome::state), 11);
  EXPECT_EQ(batch_status(outcomes), 1);
  EXPECT_EQ(started_, 2);
  EXPECT_FALSE(fs::exists(folder_ + "/out/3.mp4"));
  EXPECT_EQ(std::ranges::count(run({{}}, copying), FileState::converted, &Outcome::state), 1);
}

TEST_F(BatchRunner, TheOtherGpusTakeOverFromOneThatCannotStart) {
  lost_device_ = 1;
  EXPECT_THROW(run({{1}}, copying), Error);
  EXPECT_THAT(run({{1}, {0}}, copying), all_are(FileState::converted));
}

TEST_F(BatchRunner, AnInputThatGrowsMeanwhileIsLeftForTheNextRun) {
  const auto outcomes = run({{}}, [](const Seat&, const Task& task) {
    std::ofstream(task.input, std::ios::app) << " and more";
    return copy_input(task);
  });
  EXPECT_THAT(outcomes, all_are(FileState::growing));
  EXPECT_FALSE(fs::exists(folder_ + "/out/0.mp4"));
  EXPECT_THAT(run({{}}, copying), all_are(FileState::converted));
}

TEST_F(BatchRunner, AFileThatAppearsMeanwhileIsNotReplaced) {
  const auto outcomes = run({{}}, [&](const Seat&, const Task& task) {
    std::ofstream(fs::path(folder_) / "out" / fs::path(task.output).filename()) << "mine";
    return copy_input(task);
  });
  EXPECT_THAT(outcomes, all_are(FileState::failed));
  EXPECT_EQ(read_small_file(folder_ + "/out/0.mp4", 100), "mine");
}

TEST_F(BatchRunner, AKillBetweenRecordAndMoveIsMendedWithoutConverting) {
  fs::path staged;
  run({{}}, [&](const Seat&, const Task& task) {
    staged = task.output;
    return copy_input(task);
  });
  const fs::path output = fs::path(folder_) / "out" / staged.filename();
  fs::create_directory(staged.parent_path());
  fs::rename(output, staged);
  EXPECT_THAT(run({{}}, copying), all_are(FileState::unchanged));
  EXPECT_TRUE(fs::exists(output));
  EXPECT_FALSE(fs::exists(staged.parent_path()));
}

TEST_F(BatchRunner, AnotherRunsFileAndTemporariesAreLeftAlone) {
  const Ledger other = ledger();
  const auto entry = other.open("0.mp4");
  const fs::path staged = entry->stage();
  std::ofstream(staged) << "half";
  ledger().sweep({});
  const auto outcomes = run({{}}, copying);
  EXPECT_EQ(outcomes[0].state, FileState::busy);
  EXPECT_EQ(std::ranges::count(outcomes, FileState::converted, &Outcome::state), 11);
  EXPECT_TRUE(fs::exists(staged));
}

}  // namespace
}  // namespace reelay

#include "ui/player/model_download.hpp"

#include <gmock/gmock.h>

#include "base/whole_file.hpp"
#include "filters/core/passes/pass_list.hpp"
#include "tests/support/models_folder.hpp"

namespace reelay::ui {
namespace {

/// Turns the picture upright, once it has loaded the face model.
const FilterDescriptor& filter_with_a_model() {
  static const FilterDescriptor descriptor{.name = "needy",
                                           .add_passes =
                                               [](PassList& passes, const Step&, const Picture& input) {
                                                 load_model(face_model());
                                                 const Step turn = parse_chain("rotate=90")[0];
                                                 return turn.filter->add_passes(passes, turn, input);
                                               },
                                           .models = {&face_model()}};
  return descriptor;
}

/// Plays the demo for a user without models. The mirror is the folder where the real ones may be.
class ModelDownloadTest : public testing::Test {
 protected:
  ModelDownloadTest() {
    player.load({InputName(demo_name)}, /*paused=*/true, {});
    player.start();
  }
  void TearDown() override { player.finish(); }

  void run_until(const std::function<bool()>& condition) {
    for (; !condition(); std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
      player.poll();
      download.poll();
      if (const std::optional<Shot> shot = player.screen().take()) picture = shot->after;
    }
  }

  bool shows_black() const {
    if (!picture) return false;
    const auto [width, height] = picture->format.size;
    for (int y = 0; y < height; ++y) {
      const std::byte* row = picture->view.data[0] + y * picture->view.pitch[0];
      for (int x = 0; x < width; ++x)
        if ((row[4 * x] | row[4 * x + 1] | row[4 * x + 2]) != std::byte{}) return false;
    }
    return true;
  }
  bool shows_the_input() const { return picture && !shows_black() && !shows_the_filter(); }
  bool shows_the_filter() const {
    return picture && picture->format.size.height > picture->format.size.width;
  }

  void add_the_filter() {
    run_until([&] { return shows_the_input(); });
    player.apply({.chain = {Step(filter_with_a_model())}});
    run_until([&] { return shows_black(); });
  }

  std::filesystem::path real_model = model_path(face_model());
  ScopedVariable mirror{"REELAY_MODELS_MIRROR",
                        "file://" + std::filesystem::absolute(real_model).parent_path().string()};
  EmptyModelsFolder folder;
  Messages messages{[](const std::string&) {}};
  Player player{open_backend({BackendChoice::cpu, 0, 1}, messages.notifier()), {}, {.wake = [] {}}, messages};
  ModelDownload download{player, messages};
  std::optional<Frame> picture;
};

TEST_F(ModelDownloadTest, AFilterWithoutItsModelStaysInTheChainAndShowsBlackUntilItIsRemoved) {
  add_the_filter();
  EXPECT_EQ(player.settings().chain.at(0).filter, &filter_with_a_model());
  EXPECT_THAT(player.awaited_models(), testing::ElementsAre(&face_model()));
  EXPECT_FALSE(download.share() || is_present(face_model()));

  player.apply({});
  EXPECT_THAT(player.awaited_models(), testing::IsEmpty());
  run_until([&] { return shows_the_input(); });
  EXPECT_FALSE(player.failure());
}

TEST_F(ModelDownloadTest, TheFilterStartsOnceADamagedModelIsReplaced) {
  if (!std::filesystem::exists(real_model)) GTEST_SKIP() << "the face model is missing";
  replace_file(model_path(face_model()), "damaged");
  add_the_filter();
  download.start(player.awaited_models());
  EXPECT_TRUE(download.share());
  run_until([&] { return !shows_black(); });
  EXPECT_TRUE(shows_the_filter());
  EXPECT_THAT(player.awaited_models(), testing::IsEmpty());
}

TEST_F(ModelDownloadTest, AModelThatComesAnotherWayIsNoticed) {
  if (!std::filesystem::exists(real_model)) GTEST_SKIP() << "the face model is missing";
  add_the_filter();
  std::filesystem::copy_file(real_model, model_path(face_model()));
  run_until([&] { return !shows_black(); });
  EXPECT_TRUE(shows_the_filter());
}

TEST_F(ModelDownloadTest, AFailureIsToldAndTheOfferStays) {
  const ScopedVariable empty_mirror("REELAY_MODELS_MIRROR", "file://" + models_folder().string());
  add_the_filter();
  download.start(player.awaited_models());
  run_until([&] { return !download.share(); });
  EXPECT_THAT(messages.current(Clock::now()),
              testing::Contains(testing::Field(&Message::text, testing::HasSubstr("cannot download"))));
  EXPECT_THAT(player.awaited_models(), testing::ElementsAre(&face_model()));
  EXPECT_TRUE(shows_black());
}

}  // namespace
}  // namespace reelay::ui

#include "ui/model/preferences.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>

namespace reelay::ui {
namespace {

int any_in(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }

Preferences any_preferences() {
  Preferences preferences{
      .window = {any_in(640, max_side), any_in(400, max_side)},
      .panel_width = any_in(Preferences::least_panel_width, Preferences::most_panel_width),
      .show_filters = any_in(0, 1) == 1,
      .show_scopes = any_in(0, 1) == 1,
      .loop = any_in(0, 1) == 1,
      .muted = any_in(0, 1) == 1,
      .volume = any_in(0, 100)};
  for (const std::string& path : *rc::gen::arbitrary<std::vector<std::string>>()) preferences.remember(path);
  return preferences;
}

class PreferencesProperty : public testing::Test {
  void SetUp() override { setenv("RC_PARAMS", "seed=1 max_success=200", 0); }
};

TEST_F(PreferencesProperty, SurviveARoundTripWithAnyBytesInFileNames) {
  EXPECT_TRUE(rc::check([] {
    const Preferences preferences = any_preferences();
    RC_ASSERT(parse_preferences(to_text(preferences)).value().preferences == preferences);
  }));
}

TEST_F(PreferencesProperty, DamageGivesUsableSettingsOrNone) {
  EXPECT_TRUE(rc::check([] {
    std::string text = to_text(any_preferences());
    text[any_in(0, static_cast<int>(text.size()) - 1)] = *rc::gen::elementOf(std::string("09-e\"[{%\xff"));
    const auto parsed = parse_preferences(text);
    if (parsed)
      RC_ASSERT(parse_preferences(to_text(parsed->preferences)).value().preferences == parsed->preferences);
  }));
}

TEST(Preferences, MendWrongValuesOneByOne) {
  const auto parsed = parse_preferences(
      R"({"version": 1, "window_width": -5, "window_height": "tall", "volume": 1e300, "loop": true, "recent_files": [3, "/a"]})");
  EXPECT_EQ(parsed.value().preferences,
            (Preferences{.window = {640, 720}, .loop = true, .recent_files = {"/a"}}));
}

TEST(Preferences, RefuseWhatIsNoSettingsFile) {
  for (const std::string& text :
       {std::string(), std::string("[]"), std::string("{\"version\""), std::string(500'000, '[')})
    EXPECT_FALSE(parse_preferences(text).has_value());
}

TEST(Preferences, RecogniseANewerVersion) {
  EXPECT_TRUE(parse_preferences(R"({"version": 2})").value().from_newer_version);
}

}  // namespace
}  // namespace reelay::ui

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
  const auto any_text = [] { return *rc::gen::arbitrary<std::string>(); };
  if (any_in(0, 1) == 1) preferences.session = {{any_text(), any_text()}, any_text(), any_text()};
  preferences.show_statistics = any_in(0, 1) == 1;
  preferences.microphone = any_text();
  preferences.virtual_camera = any_text();
  preferences.stream_url = any_text();
  preferences.stream_kilobits = any_in(0, 9000);
  preferences.export_choices = {any_in(0, 5), any_in(0, 2), any_in(0, 2), any_in(0, 2)};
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

TEST(Preferences, TakeAllOfAFileFromBeforeSessionsWereKept) {
  const auto parsed = parse_preferences(R"({"loop": true, "muted": true, "panel_width": 400,
    "recent_files": ["/v/caf%C3%A9.mp4", "rtsp://***@host/cam"], "show_filters": false, "show_scopes": true,
    "version": 1, "volume": 40, "window_height": 600, "window_width": 900})");
  EXPECT_EQ(
      parsed.value().preferences,
      (Preferences{{900, 600}, 400, false, true, true, true, 40, {"/v/café.mp4", "rtsp://***@host/cam"}}));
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

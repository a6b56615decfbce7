#include "filters/core/chain/preset.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "base/whole_file.hpp"
#include "filters/core/chain/step_files.hpp"
#include "tests/filters/text/helpers.hpp"

namespace reelay {
namespace {

using testing::HasSubstr;

/// ASCII as UTF-16 or UTF-32.
std::string widened(std::string_view text, std::size_t bytes, bool big_endian) {
  std::string wide;
  for (const char letter : text) {
    std::string unit(bytes, '\0');
    (big_endian ? unit.back() : unit.front()) = letter;
    wide += unit;
  }
  return wide;
}

TEST(PresetText, LoadsAsEditorsSaveIt) {
  const std::string windows = "# Don't enlarge\r\nRESIZE = 1280X720 \r\n\r\n\tblur=1.5\t# soft\r\n";
  for (const std::string& bytes : {
           windows,
           "\ufeff" + windows,
           windows + "\x1a",
           "\xff\xfe" + widened(windows, 2, false),
           "\xfe\xff" + widened(windows, 2, true),
           widened(windows, 2, false),
           widened(windows, 2, true),
           std::string("\xff\xfe\0\0", 4) + widened(windows, 4, false),
           std::string("resize=1280x720\rblur=1.5"),
           std::string("resize=1280x720,\nblur=1.5, # caf\xe9"),
       }) {
    EXPECT_EQ(to_string(parse_preset(bytes)), "resize=1280x720,blur=1.5") << testing::PrintToString(bytes);
  }
}

TEST(PresetText, AColourIsNoCommentAndAnApostropheHidesNone) {
  EXPECT_EQ(
      to_string(parse_preset("fade=1:color = #FF0000 # red\noverlay=Bob's.png # it's his\nblur=1 #abcdef")),
      "fade=1:color='#ff0000',overlay='Bob''s.png',blur=1");
}

TEST(PresetText, RefusalsNameTheLine) {
  EXPECT_THAT(usage_error_of([] { parse_preset("# Soft\r\n\r\nblur=1,5\r\n"); }),
              testing::AllOf(HasSubstr("line 3"), HasSubstr("1.5")));
  EXPECT_THAT(usage_error_of([] { parse_preset("blur=2#3"); }), HasSubstr("line 1"));
  EXPECT_THAT(usage_error_of([] { parse_preset({"\x89PNG\0\0", 6}); }), HasSubstr("not a text file"));
}

/// Gives the user an empty folder for presets.
class PresetFiles : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    setenv("XDG_CONFIG_HOME", folder_.c_str(), 1);
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string folder_ = testing::TempDir() + "reelay-XXXXXX";
};

TEST_F(PresetFiles, EveryShippedPresetLoads) {
  ASSERT_THAT(list_presets(), testing::Contains(testing::Field(&PresetEntry::name, "proxy")));
  for (const PresetEntry& preset : list_presets()) EXPECT_FALSE(load_preset(preset.name).empty());
}

TEST_F(PresetFiles, TheUsersOwnHidesAShippedOne) {
  save_preset(user_preset_path("proxy"), parse_chain("blur=7"));
  EXPECT_EQ(to_string(load_preset("Proxy")), "blur=7");
}

TEST_F(PresetFiles, FilesAreFoundBesideThemAndAtHomeButWordsWin) {
  setenv("HOME", "/home/me", 1);
  for (const char* name : {"/demo", "/logo.png", R"(/"quoted")"}) replace_file(folder_ + name, "");
  replace_file(folder_ + "/a.preset",
               "overlay=demo\noverlay=./demo\noverlay=logo.png\noverlay=~/b.png\noverlay=\"quoted\"");
  EXPECT_THAT(pictures_of(load_preset(folder_ + "/a.preset")),
              testing::ElementsAre("demo", folder_ + "/./demo", folder_ + "/logo.png", "/home/me/b.png",
                                   folder_ + R"(/"quoted")"));
}

TEST_F(PresetFiles, WrongNamesAreRefused) {
  EXPECT_THAT(usage_error_of([] { load_preset("prxy"); }), HasSubstr("did you mean 'proxy'?"));
  EXPECT_THAT(usage_error_of([&] { load_preset(folder_); }), HasSubstr("Is a directory"));
  EXPECT_THAT(usage_error_of([] { user_preset_path("../up"); }), HasSubstr("cannot name a preset"));
}

TEST_F(PresetFiles, OneMebibyteIsTheLimit) {
  const std::string path = folder_ + "/large.preset";
  std::string text = "blur=7 #";
  text.resize(1 << 20, 'x');
  replace_file(path, text);
  EXPECT_EQ(to_string(load_preset(path)), "blur=7");
  replace_file(path, text + 'x');
  EXPECT_THAT(usage_error_of([&] { load_preset(path); }), HasSubstr("limit of 1 MiB"));
}

}  // namespace
}  // namespace reelay

#include "base/numbered_name.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "base/scratch_folder.hpp"

namespace reelay {
namespace {

std::string seventh_of(std::string_view path) {
  const std::optional<NumberedName> name = NumberedName::parse(path);
  return name ? name->with_number(7) : "none";
}

TEST(NumberedName, FindsThePlaceInTheLastPartOnly) {
  EXPECT_EQ(seventh_of("shot.%04d.dpx"), "shot.0007.dpx");
  EXPECT_EQ(seventh_of("%d.png"), "7.png");
  EXPECT_EQ(seventh_of("a/shot.###.exr"), "a/shot.007.exr");
  EXPECT_EQ(seventh_of("take #2 ## {}.png"), "take #2 07 {}.png");
  EXPECT_EQ(seventh_of("#a 50% %02d.png"), "#a 50% 07.png");
  EXPECT_EQ(seventh_of("%04d/##/a.png"), "none");
  EXPECT_EQ(seventh_of("take #2.png"), "none");
  EXPECT_EQ(seventh_of("my%20dog.png"), "none");
  EXPECT_EQ(seventh_of("100%"), "none");
}

TEST(NumberedName, ListsOnlyTheNamesThatItWouldGive) {
  const ScratchFolder folder;
  for (const char* name :
       {"a100.png", "a09.png", "a00.png", "a8.png", "a007.png", "b10.png", "a11.jpg", "a.png"})
    std::ofstream(folder.path() / name) << "x";
  EXPECT_THAT(NumberedName::parse((folder.path() / "a##.png").string())->numbers_in_use(),
              testing::ElementsAre(0, 9, 100));
}

TEST(NumberedName, GroupsPathsByTheirLastNumber) {
  const std::vector<std::string> paths{"v2/s1_099.jp2", "v2/s1_1000.jp2", "v2/s2_001.jp2",
                                       "v2/a.png",      "9.png",          "10.png"};
  std::vector<std::string> found;
  for (const NumberedFiles& files : numbered_among(paths))
    found.push_back(files.name.text() + " " + std::to_string(files.count));
  EXPECT_THAT(found, testing::ElementsAre("%d.png 2", "v2/s1_%03d.jp2 2"));
}

}  // namespace
}  // namespace reelay

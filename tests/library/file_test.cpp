#include <filesystem>
#include <fstream>

#include "tests/library/on_processor.hpp"

namespace reelay::test {
namespace {

class LibraryFile : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = std::filesystem::temp_directory_path() / "reelay-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::filesystem::path folder_;
};

TEST_F(LibraryFile, IsConvertedAndReplacedOnlyOnRequest) {
  const std::string input = folder_ / "in.y4m";
  const std::string output = folder_ / "out.mkv";
  const std::string frame = "FRAME\n" + std::string(16 * 16 * 3 / 2, 'x');
  std::ofstream(input) << "YUV4MPEG2 W16 H16 F25:1 C420\n" << frame << frame << frame;
  const FileResult result = convert_file(input, output, "resize=32x32");
  EXPECT_EQ(result.frames, 3);
  EXPECT_EQ(result.damage, "");
  EXPECT_THAT([&] { convert_file(input, output, ""); }, is_refused(Fault::usage, "exists"));
  EXPECT_THAT([&] { convert_file(folder_ / "absent.mp4", folder_ / "a.mp4", ""); },
              is_refused(Fault::input, "absent"));

  std::filesystem::resize_file(input, std::filesystem::file_size(input) - 100);
  EXPECT_THAT(convert_file(input, output, "", {.overwrite = true}).damage, testing::HasSubstr("ends early"));
}

TEST_F(LibraryFile, ACancelOrAThrowFromProgressLeavesNothing) {
  int calls = 0;
  const auto cancel = [&](const FileProgress&) { return ++calls < 0; };
  FileOptions options{.speed = "veryslow", .progress = cancel};
  EXPECT_TRUE(convert_file("demo", folder_ / "out.mp4", "", options).cancelled);
  EXPECT_EQ(calls, 1);

  options.progress = [](const FileProgress&) -> bool { throw std::range_error("the caller's own"); };
  EXPECT_THROW(convert_file("demo", folder_ / "out.mp4", "", options), std::range_error);
  EXPECT_TRUE(std::filesystem::is_empty(folder_));
}

}  // namespace
}  // namespace reelay::test

#include "pipeline/media/request/names.hpp"

#include <fstream>

#include "tests/pipeline/media/media_test.hpp"

namespace reelay {
namespace {

using Names = MediaTest;

TEST_F(Names, AnInputHasOneKind) {
  using enum InputName::Kind;
  EXPECT_EQ(InputName("demo").kind(), demo);
  EXPECT_EQ(InputName("./demo").kind(), file);
  EXPECT_EQ(InputName::of_file("demo").kind(), file);
  EXPECT_EQ(InputName("-").kind(), standard_input);
  EXPECT_EQ(InputName("-").label(), "standard input");
  EXPECT_EQ(InputName("/dev/video63").kind(), camera);
  EXPECT_EQ(InputName("/dev/video.mp4").kind(), file);
  EXPECT_EQ(InputName("rtsp://localhost/a").kind(), url);
  EXPECT_EQ(InputName("screen:64x48+0+0").kind(), screen);
  EXPECT_EQ(InputName("screen.mp4").kind(), file);
  EXPECT_EQ(InputName("concat:a|b").kind(), file);
  EXPECT_EQ(InputName("file:///a%20b.mp4").kind(), file);
  EXPECT_EQ(InputName("file:///a%20b.mp4").path(), "/a b.mp4");
}

TEST_F(Names, AnOutputHasOneKind) {
  using enum OutputName::Kind;
  EXPECT_EQ(OutputName("-").kind(), standard_output);
  EXPECT_EQ(OutputName("/dev/stdout").kind(), standard_output);
  EXPECT_EQ(OutputName("/dev/video63").kind(), virtual_camera);
  EXPECT_EQ(OutputName("rtmp://localhost/live/a").kind(), url);
  EXPECT_EQ(OutputName("demo").kind(), file);
}

TEST_F(Names, OneFileIsKnownUnderAnySpelling) {
  std::ofstream(path("a b")) << "a";
  std::ofstream(path("other")) << "a";
  std::filesystem::create_symlink("a b", path("link"));
  EXPECT_TRUE(is_same_file(InputName("file://" + path("a%20b")), OutputName(path("link"))));
  EXPECT_FALSE(is_same_file(InputName(path("a b")), OutputName(path("other"))));
  EXPECT_FALSE(is_same_file(InputName("/dev/null"), OutputName("/dev/null")));
}

}  // namespace
}  // namespace reelay

#include "base/scratch_folder.hpp"
#include "tests/library/on_processor.hpp"

namespace reelay::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

std::vector<Bytes> frames_in_order(Video& video) {
  std::vector<Bytes> frames;
  Bytes frame(video.shape().bytes());
  while (video.next(dense_image(frame.data(), video.shape()))) frames.push_back(frame);
  return frames;
}

TEST_P(Library, AFrameByItsNumberIsThatFrameInOrder) {
  const ScratchFolder folder;
  const std::string clip = folder.path() / "clip.mp4";
  convert_file({"demo"}, clip, "resize=96x54", {},
               {{"duration", "1"}, {"encoder-option", "x264-params=keyint=8:open-gop=1"}});
  for (const auto& [chain, count] : {std::pair{"", 30}, {"denoise,fps=10", 10}, {"fps=60,denoise", 60}}) {
    Video video(clip, chain, {{{.run_on = GetParam(), .threads = 2}}});
    const std::vector<Bytes> frames = frames_in_order(video);
    ASSERT_EQ(std::ssize(frames), count);
    EXPECT_EQ(video.size(), count);
    EXPECT_EQ(video.number_at(0.55), count * 55 / 100);

    const std::vector<std::int64_t> numbers{count - 1, 7, 0, 8, 7};
    ImageShape shape = video.shape();
    shape.count = static_cast<int>(numbers.size());
    Bytes batch(shape.bytes());
    video.read(numbers, dense_image(batch.data(), shape));
    Bytes expected;
    for (const std::int64_t number : numbers) std::ranges::copy(frames[number], std::back_inserter(expected));
    EXPECT_TRUE(batch == expected) << chain;

    video.rewind();
    EXPECT_TRUE(frames_in_order(video) == frames);
    EXPECT_THAT([&] { video.read({video.size()}, dense_image(batch.data(), video.shape())); },
                is_refused(Fault::usage, "there is no frame"));
    EXPECT_EQ(video.damage(), "");
  }
}

}  // namespace
}  // namespace reelay::test

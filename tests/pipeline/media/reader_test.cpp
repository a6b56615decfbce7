#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <fstream>
#include <future>
#include <thread>

#include "base/descriptor.hpp"
#include "tests/pipeline/media/media_test.hpp"

namespace reelay {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Reader = MediaTest;

TEST_F(Reader, DecodesIntoPinnedMemoryWhereTheDecoderCan) {
  struct Case {
    const char* name;
    const char* options;
    Memory memory;
  };
  for (const auto [name, options, memory] :
       {Case{"h264.mp4", "-bf 3", Memory::pinned}, Case{"raw.y4m", "", Memory::pinned},
        Case{"deep.mov", "-c:v prores_ks", Memory::pinned},
        Case{"rare.mkv", "-c:v ffv1 -pix_fmt yuv410p", Memory::pinned},
        Case{"raw.avi", "-c:v rawvideo -pix_fmt yuyv422", Memory::pageable}}) {
    SCOPED_TRACE(name);
    MediaReader plain(InputName(clip(name, 12, options)), {.threads = 1}, nullptr, {});
    MediaReader pooled(InputName(path(name)), {.threads = 4}, std::make_shared<PinnedBackend>(), {});
    const std::vector<Frame> expected = read_all(plain);
    const std::vector<Frame> frames = read_all(pooled);
    ASSERT_EQ(frames.size(), 12);
    for (std::size_t index = 0; index < frames.size(); ++index) {
      const Frame& frame = frames[index];
      EXPECT_EQ(digest(frame), digest(expected[index]));
      ASSERT_EQ(frame.memory, memory);
      for (int plane = 0; memory == Memory::pinned && plane < plane_count(frame.format.pixels); ++plane) {
        const PlaneExtent extent = plane_extent(frame.format, plane);
        const std::ptrdiff_t offset = frame.view.data[plane] - frame.block.data();
        EXPECT_EQ(offset, frames[0].view.data[plane] - frames[0].block.data());
        EXPECT_GE(offset, 0);
        EXPECT_LE(offset + (extent.rows - 1) * frame.view.pitch[plane] + extent.row_bytes,
                  frame.block.size());
      }
    }
  }
}

TEST_F(Reader, ReusesItsBuffers) {
  const auto backend = std::make_shared<PinnedBackend>();
  MediaReader reader(InputName(clip("in.y4m", 100)), {}, backend, {});
  const std::size_t frame_bytes = block_bytes(reader.facts().format);
  while (reader.read({})) EXPECT_LT(backend->host_pool().allocated_bytes(), 3 * frame_bytes);
}

TEST_F(Reader, SeeksToTheFrameThatIsOnScreen) {
  for (const auto& [name, options] : {std::pair{"in.mp4", "-g 20 -bf 3"},
                                      {"in.mkv", "-g 20"},
                                      {"in.ts", "-c:v libx264 -g 60"},
                                      {"in.y4m", ""},
                                      {"in.h264", "-g 20"},
                                      {"in.gif", ""},
                                      {"in.avi", "-g 20"}}) {
    SCOPED_TRACE(name);
    MediaReader reader(InputName(clip(name, 150, options)), {.threads = 2}, nullptr, {});
    const std::vector<Frame> all = read_all(reader);
    ASSERT_EQ(all.size(), 150);
    for (const auto& [seconds, index] :
         {std::pair{4.01, 100}, {0.0, 0}, {2.4, 60}, {99.0, 149}, {2.39, 59}, {5.5, 137}}) {
      reader.seek(seconds);
      for (int next = index; next < std::min(index + 2, 150); ++next) {
        const Frame frame = reader.read({}).value();
        EXPECT_EQ(digest(frame), digest(all[next])) << seconds;
        EXPECT_EQ(frame.time.start, all[next].time.start) << seconds;
      }
    }
    EXPECT_FALSE(reader.damage().any());
  }
}

TEST_F(Reader, GivesAPlayerItsSoundAheadOfTheFrames) {
  std::optional<double> first;
  double heard_until = 0;
  const auto hear = [&](const SoundBlock& block) {
    if (first) {
      EXPECT_NEAR(block.seconds, heard_until, 0.002);
    }
    first = first.value_or(block.seconds);
    heard_until = block.seconds + static_cast<double>(block.samples.size()) / 2 / 48'000;
  };
  MediaReader reader(InputName(clip("in.mp4", 100, "-f lavfi -i sine=d=4:r=44100")), {.on_sound = hear},
                     nullptr, {});
  for (const double from : {0.0, 2.0}) {
    if (from > 0) reader.seek(from);
    first.reset();
    for (int count = 0; count < 20; ++count) {
      const double shown = reader.read({}).value().time.seconds();
      EXPECT_NEAR(heard_until, shown + 0.5, 0.1);
    }
    EXPECT_NEAR(first.value(), from, 0.03);
  }
}

TEST_F(Reader, GivesUpOnASilentPipeWhenStopped) {
  ASSERT_EQ(::mkfifo(path("pipe").c_str(), S_IRWXU), 0);
  std::stop_source stop;
  auto opened = std::async(std::launch::async, [&] {
    const MediaReader reader(InputName(path("pipe")), {}, nullptr, {}, stop.get_token());
  });
  stop.request_stop();
  EXPECT_THAT([&] { opened.get(); }, ThrowsMessage<Error>(HasSubstr("stopped")));
}

TEST_F(Reader, NoticesAFileThatShrinks) {
  MediaReader reader(InputName(clip("in.y4m", 100)), {}, nullptr, {});
  std::string header;
  std::getline(std::ifstream(path("in.y4m")), header);
  const std::size_t frame_bytes = (std::filesystem::file_size(path("in.y4m")) - header.size() - 1) / 100;
  std::filesystem::resize_file(path("in.y4m"), header.size() + 1 + 60 * frame_bytes);
  EXPECT_EQ(read_all(reader).size(), 60);
  EXPECT_TRUE(reader.damage().ended_early);
}

/// Answers one connection on this machine with the start of a reply, and then says nothing, or drips.
class StallingServer {
 public:
  explicit StallingServer(std::string reply, bool drips = false) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    EXPECT_EQ(::bind(listener_.get(), generic, length) | ::listen(listener_.get(), 1) |
                  ::getsockname(listener_.get(), generic, &length),
              0);
    url_ = fmt::format("tcp://127.0.0.1:{}", ntohs(address.sin_port));
    thread_ = std::jthread([this, reply = std::move(reply), drips](const std::stop_token& stop) {
      peer_ = Descriptor(::accept(listener_.get(), nullptr, nullptr));
      ::send(peer_.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
      while (drips && !stop.stop_requested()) {
        ::send(peer_.get(), "G", 1, MSG_NOSIGNAL);
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
      }
    });
  }

  const std::string& url() const { return url_; }

 private:
  Descriptor listener_{::socket(AF_INET, SOCK_STREAM, 0)};
  Descriptor peer_;
  std::string url_;
  std::jthread thread_;
};

TEST_F(Reader, TimesOutOnAStalledNetwork) {
  const StallingServer silent("");
  EXPECT_THAT(
      [&] {
        const MediaReader reader(InputName(silent.url()), {.network_timeout = std::chrono::milliseconds(100)},
                                 nullptr, {});
      },
      ThrowsMessage<Error>(HasSubstr("timed out")));
}

TEST_F(Reader, KeepsWhatCameBeforeTheNetworkSlowedToADrip) {
  std::ifstream file(clip("in.ts", 25));
  const StallingServer stalls({std::istreambuf_iterator<char>(file), {}}, /*drips=*/true);
  MediaReader reader(InputName(stalls.url()), {.network_timeout = std::chrono::seconds(2)}, nullptr, {});
  EXPECT_GE(read_all(reader).size(), 23);
  EXPECT_TRUE(reader.damage().ended_early);
  EXPECT_THAT(reader.network_failure(), HasSubstr("timed out"));
}

}  // namespace
}  // namespace reelay

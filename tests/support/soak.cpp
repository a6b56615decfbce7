#include "tests/support/soak.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <mutex>

#include "pipeline/pipeline.hpp"
#include "tests/support/endpoints.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/random_chain.hpp"

namespace reelay::test {
namespace {

std::size_t resident_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

/// What can happen, and the digest that each combination must give.
class Repertoire {
 public:
  static constexpr int formats = 4;
  static constexpr int pictures_per_format = 3;
  static constexpr int chains = 12;

  explicit Repertoire(Backend& backend) {
    std::mt19937 random(7);
    for (int format = 0; format < formats; ++format) {
      const FrameFormat chosen = random_format(random, 200);
      for (int i = 0; i < pictures_per_format; ++i) pictures.push_back(to_frame(scene(chosen, random())));
    }
    for (int i = 0; i < chains; ++i) {
      settings.push_back({.chain = random_chain(random, 5, 200), .fuse = i % 3 != 0});
      digests.emplace_back();
      for (const Frame& picture : pictures)
        digests.back().push_back(digest_alone(backend, settings.back().chain, picture, settings.back().fuse));
    }
  }

  std::vector<Frame> pictures;
  std::vector<Settings> settings;
  std::vector<std::vector<std::uint64_t>> digests;  ///< By settings, then picture.
};

struct Expectation : FrameExtras {
  int picture = 0;
  int edit = 0;  ///< The newest when the frame was read.
};

/// Checks that each frame shows the edit that held when it was read or a later one, and that edits never go
/// back.
class Judge : public Sink {
 public:
  explicit Judge(const Repertoire& repertoire) : repertoire_(repertoire) {}

  /// Returns the edit's number.
  int announce(int settings) {
    const std::scoped_lock lock(mutex_);
    edits_.push_back(settings);
    return static_cast<int>(edits_.size()) - 1;
  }

  void write(const Frame& frame) override {
    const auto& expected = dynamic_cast<const Expectation&>(*frame.extras);
    const std::uint64_t seen = digest(frame);
    const std::scoped_lock lock(mutex_);
    edit_ = std::max<std::size_t>(edit_, expected.edit);
    while (edit_ < edits_.size() && repertoire_.digests[edits_[edit_]][expected.picture] != seen) ++edit_;
    if (edit_ == edits_.size() || frame.time.start != frames++)
      throw Error(Fault::runtime, fmt::format("frame {} is wrong", frame.time.start));
  }

  int frames = 0;

 private:
  const Repertoire& repertoire_;
  std::mutex mutex_;
  std::vector<int> edits_;
  std::size_t edit_ = 0;
};

}  // namespace

void soak(const std::shared_ptr<Backend>& backend, const std::function<std::size_t()>& device_bytes) {
  const char* asked = std::getenv("REELAY_SOAK_FRAMES");
  const int frames = asked != nullptr ? std::stoi(asked) : 1500;
  const Repertoire repertoire(*backend);
  const auto judge = std::make_shared<Judge>(repertoire);
  std::optional<Pipeline> pipeline;
  std::mt19937 random(11);
  Expectation now;
  std::array<std::array<std::size_t, 2>, 4> peaks{};  // Host and device, for each quarter of the run.

  const auto next_frame = [&](int number) {
    if (number == 0 || random() % 16 == 0) {
      const int choice = static_cast<int>(random() % Repertoire::chains);
      Settings settings = repertoire.settings[choice];
      settings.mode = random() % 3 == 0 ? Mode::stream : Mode::graph;
      settings.lanes = random() % 16 == 0 ? static_cast<int>(1 + random() % 6) : 4;
      now.edit = judge->announce(choice);
      pipeline->apply(settings);
    }
    const auto format =
        random() % 50 == 0 ? random() % Repertoire::formats : now.picture / Repertoire::pictures_per_format;
    now.picture = static_cast<int>(format * Repertoire::pictures_per_format +
                                   random() % Repertoire::pictures_per_format);
    if (number % 100 == 0) {
      auto& [host, device] = peaks.at(std::int64_t{4} * number / frames);
      host = std::max(host, resident_bytes());
      device = std::max(device, device_bytes());
    }
    Frame frame = repertoire.pictures[now.picture];
    if (backend->cuda_device() && number / 700 % 2 == 1) frame = backend->copy(frame, backend->device_pool());
    frame.extras = std::make_shared<Expectation>(now);
    return frame;
  };
  pipeline.emplace(backend, std::make_shared<FunctionSource>(frames, next_frame), Settings{}, Notify{});
  pipeline->attach(judge);
  pipeline->start();
  pipeline->wait();
  EXPECT_EQ(judge->frames, frames);

  if (frames < 20'000) return;
  constexpr std::size_t allowance = 8 << 20;
  for (const int kind : {0, 1}) {
    fmt::print("peak {} memory by quarter, in KiB: {} {} {} {}\n", kind == 0 ? "host" : "device",
               peaks[0][kind] >> 10, peaks[1][kind] >> 10, peaks[2][kind] >> 10, peaks[3][kind] >> 10);
    EXPECT_LE(peaks[3][kind], peaks[0][kind] + allowance);
  }
}

}  // namespace reelay::test

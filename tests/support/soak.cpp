#include "tests/support/soak.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <mutex>

#include "pipeline/pipeline.hpp"
#include "tests/support/endpoints.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/random_chain.hpp"

namespace reelay::test {
namespace {

/// A take is this many frames of one format, a second apart from 0 on, as after a seek to the start.
constexpr int take_frames = 14;

std::size_t resident_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

/// Gives what `next` makes of each number.
class Takes : public Source {
 public:
  Takes(int takes, std::function<Frame(int)> next) : frames_(takes * take_frames), next_(std::move(next)) {}

  std::optional<Frame> read(const std::stop_token& /*stop*/) override {
    if (given_ == frames_) return std::nullopt;
    Frame frame = next_(given_);
    frame.time = {given_++ % take_frames, 1, {1, 1}};
    return frame;
  }

  TimeSpan span() const override { return {0, take_frames}; }

 private:
  int frames_;
  int given_ = 0;
  std::function<Frame(int)> next_;
};

/// What can happen, and the digest that each combination must give.
class Repertoire {
 public:
  static constexpr int formats = 4;
  static constexpr int chains = 12;
  using Digests = std::map<double, std::uint64_t>;  ///< By the second.

  Repertoire(const std::shared_ptr<Backend>& backend, bool with_history) {
    std::mt19937 random(7);
    for (int format = 0; format < formats; ++format) {
      const Image still = scene(random_format(random, 200), random());
      for (int i = 0; i < 3; ++i) frames_[format].push_back(to_frame(with_noise(still, 3, i)));
    }
    const Pictures pictures{{"video", std::make_shared<PictureList>(frames_[1], 1.7)},
                            {"still", std::make_shared<PictureList>(std::vector{frames_[2][0]})}};
    for (int i = 0; i < chains; ++i) {
      std::string chain = to_string(random_chain(random, with_history ? 2 : 5, 200));
      // All reach equally far back, since a new chain finds only as much of the past as the old one kept.
      const std::array<std::string, 4> around{
          "deinterlace=order=tff,{},denoise=9",
          "{},overlay=video:size=21x9,denoise,deinterlace=field:bff,fade=in=3:out=5",
          "denoise=5,overlay=still:center,deinterlace=order=tff,{},fps=2/3",
          "deinterlace=order=bff,fps=2,{},denoise,overlay=video:start=3:end=9,denoise"};
      if (with_history) chain = fmt::format(fmt::runtime(around[i % 4]), chain);
      settings.push_back({.chain = parse_chain(chain), .fuse = i % 3 != 0, .pictures = pictures});
      digests.push_back(undisturbed(backend, settings.back()));
    }
  }

  Frame frame(int format, int number) const { return frames_[format][number % take_frames % 3]; }

  std::vector<Settings> settings;
  std::vector<std::vector<Digests>> digests;  ///< By settings, then format.

 private:
  /// A take of each format, on one lane and without a graph.
  std::vector<Digests> undisturbed(const std::shared_ptr<Backend>& backend, Settings plain) const {
    plain.lanes = 1;
    plain.mode = Mode::stream;
    std::vector<Digests> takes;
    const auto sink = std::make_shared<RecordingSink>();
    sink->on_write = [&](const Frame& output) {
      if (output.time.start == 0) takes.emplace_back();
      takes.back()[output.time.seconds()] = digest(output);
    };
    Pipeline pipeline(backend,
                      std::make_shared<Takes>(formats, [&](int i) { return frame(i / take_frames, i); }),
                      plain, {});
    pipeline.attach(sink);
    pipeline.start();
    pipeline.wait();
    return takes;
  }

  std::array<std::vector<Frame>, formats> frames_;
};

struct Expectation : FrameExtras {
  int take = 0;
  int format = 0;
  int edit = 0;  ///< The newest when the frame was read.
};

/// Checks that each frame shows the edit that held when it was read or a later one, that edits never go back,
/// and that no frame is missing or comes twice.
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
    const std::pair<const double, std::uint64_t> seen(frame.time.seconds(), digest(frame));
    const std::scoped_lock lock(mutex_);
    const auto of_edit = [&](std::size_t edit) -> const auto& {
      return repertoire_.digests[edits_[edit]][expected.format];
    };
    const std::size_t earlier_edit = edit_;
    edit_ = std::max<std::size_t>(edit_, expected.edit);
    while (edit_ < edits_.size() && std::ranges::count(of_edit(edit_), seen) == 0) ++edit_;
    if (edit_ == edits_.size()) fail("is wrong", expected, seen.first);

    if (expected.take == take + 1 && second_ > take_frames - 3) second_ = -1, ++take;
    // An edit may change the rate, so the next frame may be that of any chain on the way.
    bool is_next = false;
    for (std::size_t edit = earlier_edit; edit <= edit_; ++edit) {
      const auto next = of_edit(edit).upper_bound(second_);
      is_next = is_next || next == of_edit(edit).end() || seen.first <= next->first;
    }
    if (expected.take != take || seen.first <= second_ || !is_next)
      fail("is out of turn", expected, seen.first);
    second_ = seen.first;
  }

  int take = 0;

 private:
  static void fail(const char* what, const Expectation& expected, double second) {
    throw Error(Fault::runtime, fmt::format("the frame at {} s of take {} {}", second, expected.take, what));
  }

  const Repertoire& repertoire_;
  std::mutex mutex_;
  std::vector<int> edits_;
  std::size_t edit_ = 0;
  double second_ = -1;
};

void soak_once(const std::shared_ptr<Backend>& backend, const std::function<std::size_t()>& device_bytes,
               int frames, bool with_history) {
  const int takes = frames / take_frames;
  const Repertoire repertoire(backend, with_history);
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
    if (std::exchange(now.take, number / take_frames) != number / take_frames && random() % 3 == 0)
      now.format = static_cast<int>(random() % Repertoire::formats);
    if (number % 100 == 0) {
      auto& [host, device] = peaks.at(std::int64_t{4} * number / frames);
      host = std::max(host, resident_bytes());
      device = std::max(device, device_bytes());
    }
    Frame frame = repertoire.frame(now.format, number);
    if (backend->cuda_device() && number / 300 % 2 == 1) frame = backend->copy(frame, backend->device_pool());
    frame.extras = std::make_shared<Expectation>(now);
    return frame;
  };
  pipeline.emplace(backend, std::make_shared<Takes>(takes, next_frame), Settings{}, Notify{});
  pipeline->attach(judge);
  pipeline->start();
  pipeline->wait();
  EXPECT_EQ(judge->take, takes - 1);

  if (frames < 20'000) return;
  constexpr std::size_t allowance = 8 << 20;
  for (const int kind : {0, 1}) {
    fmt::print("peak {} memory by quarter, in KiB: {} {} {} {}\n", kind == 0 ? "host" : "device",
               peaks[0][kind] >> 10, peaks[1][kind] >> 10, peaks[2][kind] >> 10, peaks[3][kind] >> 10);
    EXPECT_LE(peaks[3][kind], peaks[0][kind] + allowance);
  }
}

}  // namespace

void soak(const std::shared_ptr<Backend>& backend, const std::function<std::size_t()>& device_bytes) {
  const char* asked = std::getenv("REELAY_SOAK_FRAMES");
  soak_once(backend, device_bytes, asked != nullptr ? std::stoi(asked) : 1500, /*with_history=*/false);
  soak_once(backend, device_bytes, asked != nullptr ? std::stoi(asked) : 700, /*with_history=*/true);
}

}  // namespace reelay::test

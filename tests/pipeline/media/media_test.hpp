#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "pipeline/lane.hpp"
#include "pipeline/media/read/reader.hpp"

namespace reelay {

/// Gives each test a folder of its own, and clips from ffmpeg.
class MediaTest : public testing::Test {
 public:
  MediaTest() {
    if (::mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("no temporary folder");
  }
  ~MediaTest() override { std::filesystem::remove_all(folder_); }

 protected:
  std::string path(std::string_view name) const { return fmt::format("{}/{}", folder_, name); }

  /// A moving picture at 25 frames a second. `options` may add inputs.
  std::string clip(std::string_view name, int frames, std::string_view options = "") const {
    const std::string command =
        fmt::format("ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=66x50,trim=end_frame={} {} '{}'", frames,
                    options, path(name));
    if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
    return path(name);
  }

  std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder_))
      names.push_back(entry.path().filename());
    return names;
  }

  static std::vector<Frame> read_all(MediaReader& reader) {
    std::vector<Frame> frames;
    while (std::optional<Frame> frame = reader.read({})) frames.push_back(std::move(*frame));
    return frames;
  }

 private:
  std::string folder_ = std::filesystem::temp_directory_path() / "reelay-test-XXXXXX";
};

/// The CPU back end with a pool that claims to be pinned, and whose allocations can be made to fail.
class PinnedBackend : public Backend {
 public:
  std::string_view name() const override { return cpu_->name(); }
  std::string description() const override { return cpu_->description(); }
  std::optional<int> cuda_device() const override { return std::nullopt; }
  FramePool& host_pool() override { return pool_; }
  FramePool& device_pool() override { return pool_; }
  Frame copy(const Frame& frame, FramePool& pool) override { return cpu_->copy(frame, pool); }
  std::unique_ptr<Lane> make_lane(bool timed) override { return cpu_->make_lane(timed); }

  /// Goes down with each allocation, and the one that finds it at 0 fails.
  std::atomic<int> allocations_until_failure = -1;

 private:
  std::shared_ptr<Backend> cpu_ =
      open_backend({.choice = BackendChoice::cpu, .threads = 1}, [](const std::string&) {});
  FramePool pool_{Memory::pinned, [this](std::size_t bytes) {
                    if (allocations_until_failure-- == 0) throw Error(Fault::runtime, "out of pinned memory");
                    return FramePool().take_buffer(bytes);
                  }};
};

}  // namespace reelay

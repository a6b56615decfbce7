#pragma once

#include <atomic>
#include <functional>
#include <utility>
#include <vector>

#include "pipeline/backend.hpp"
#include "pipeline/endpoints.hpp"
#include "pipeline/picture_source.hpp"
#include "pipeline/plan/planner.hpp"

namespace reelay::test {

/// Gives `count` frames, each timed by its number.
class FunctionSource : public Source {
 public:
  FunctionSource(int count, std::function<Frame(int)> make) : count_(count), make_(std::move(make)) {}

  std::optional<Frame> read(const std::stop_token& /*stop*/) override {
    if (next_ == count_) return std::nullopt;
    Frame frame = make_(next_);
    frame.time.start = next_++;
    return frame;
  }
  Overflow overflow() const override { return when_full; }

  Overflow when_full = Overflow::block;

 private:
  int count_;
  int next_ = 0;
  std::function<Frame(int)> make_;
};

class FrameList : public Source {
 public:
  explicit FrameList(std::vector<Frame> frames) : frames_(std::move(frames)) {}

  std::optional<Frame> read(const std::stop_token& /*stop*/) override {
    before_read(next_);
    return next_ < frames_.size() ? std::optional(frames_[next_++]) : std::nullopt;
  }

  TimeSpan span() const override { return {frames_.front().time.seconds(), frames_.back().time.span().to}; }

  std::function<void(std::size_t)> before_read = [](std::size_t) {};

 private:
  std::vector<Frame> frames_;
  std::size_t next_ = 0;
};

/// A still if it has one frame. Otherwise each is shown for `period` seconds, round and round.
class PictureList : public PictureSource {
 public:
  explicit PictureList(std::vector<Frame> frames, double period = 1)
      : frames_(std::move(frames)), period_(period) {}

  std::optional<Frame> first() const override { return frames_[0]; }
  bool is_still() const override { return frames_.size() == 1; }

  Frame at(double seconds, const std::stop_token& /*stop*/) override {
    ++asked;
    const auto number = static_cast<std::int64_t>(std::max(seconds, 0.0) / period_);
    Frame frame = frames_[number % std::ssize(frames_)];
    frame.time.start = number;
    return frame;
  }

  std::atomic<int> asked = 0;

 private:
  std::vector<Frame> frames_;
  double period_;
};

/// Its members may be read once the pipeline has ended.
class RecordingSink : public Sink {
 public:
  SinkTraits traits() const override { return wishes; }
  void write(const Frame& frame) override {
    on_write(frame);
    numbers.push_back(static_cast<int>(frame.time.start));
    digests.push_back(frame.memory == Memory::device ? 0 : digest(frame));
  }
  void finish() override { finished = true; }

  SinkTraits wishes;
  std::function<void(const Frame&)> on_write = [](const Frame&) {};
  std::vector<int> numbers;
  std::vector<std::uint64_t> digests;
  bool finished = false;
};

/// Of one frame through the chain, alone on a fresh lane.
std::uint64_t digest_alone(Backend& backend, const Chain& chain, const Frame& frame, bool fuse = true);

}  // namespace reelay::test

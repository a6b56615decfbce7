#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "pipeline/backend.hpp"
#include "pipeline/endpoints.hpp"
#include "pipeline/plan/planner.hpp"
#include "pipeline/scheduler.hpp"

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

  std::function<void(std::size_t)> before_read = [](std::size_t) {};

 private:
  std::vector<Frame> frames_;
  std::size_t next_ = 0;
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

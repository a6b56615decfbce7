#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ui/player/player.hpp"

namespace reelay::ui {

/// Times each filter of the chain on its own, on a frame of the video in the format that the filter gets.
/// That happens on a thread beside the video, once the edits have come to rest. For the main thread alone.
class CostMeter {
 public:
  struct Cost {
    Step step;
    FrameFormat format;
    std::optional<double> microseconds;  ///< A frame: of one core, or of a GPU without the copies.
  };

  explicit CostMeter(Player& player) : player_(player) {}

  /// Call often. True if there is something new to show.
  bool poll(bool may_measure);
  /// For each step of the chain that was last measured.
  const std::vector<Cost>& costs() const { return costs_; }
  bool is_outdated() const { return measured_ != subject_; }

 private:
  using Subject = std::optional<std::pair<Chain, ChainInput>>;

  Player& player_;
  Subject subject_;
  Subject measuring_;
  Subject measured_;
  Clock::time_point changed_;
  std::vector<Cost> costs_;
  std::optional<Task<std::vector<Cost>>> task_;
};

}  // namespace reelay::ui

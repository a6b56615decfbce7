#pragma once

#include <atomic>
#include <optional>

#include "ui/player/player.hpp"

namespace reelay::ui {

/// Gets models on a thread of its own. For the main thread alone.
class ModelDownload {
 public:
  ModelDownload(Player& player, Messages& messages) : player_(player), messages_(messages) {}

  void start(std::vector<const ModelFile*> models);
  void cancel();
  /// Call often. It also notices models that have come another way. True if there is something new to show.
  bool poll();
  /// From 0 to 1; nothing unless downloading.
  std::optional<double> share() const { return task_ ? std::optional<double>(share_) : std::nullopt; }

 private:
  Player& player_;
  Messages& messages_;
  Clock::time_point next_look_;
  std::atomic<double> share_ = 0;
  std::optional<Task<void>> task_;
};

}  // namespace reelay::ui

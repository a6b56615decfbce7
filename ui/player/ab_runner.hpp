#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "pipeline/pipeline.hpp"
#include "ui/model/ab_statistics.hpp"
#include "ui/model/messages.hpp"

namespace reelay::ui {

enum class AbSubject : std::uint8_t { video, background, small_frames };

struct AbRequest {
  enum class Effort : std::uint8_t {
    none,
    glance,  ///< A few rounds after each change, for the overlay.
    steady,
  };

  Effort effort = Effort::none;
  AbSubject subject = AbSubject::video;
  Settings settings;
  std::vector<Frame> samples;  ///< Of the video.
};

struct AbResult {
  std::shared_ptr<const AbReport> report;  ///< Null until a round has run.
  bool outdated = false;                   ///< It is of an earlier chain, format or switch.
  bool operator==(const AbResult&) const = default;
};

/// Runs A/B trials on a thread of its own, beside the video. Thread-safe.
class AbRunner {
 public:
  AbRunner(std::shared_ptr<Backend> backend, Messages& messages);

  /// Call often. Another chain, format or switch starts afresh, once the edits have come to rest.
  void request(AbRequest request);
  AbResult result(AbSubject subject) const;

 private:
  void serve(const std::stop_token& stop);
  void measure(std::unique_lock<std::mutex>& lock, const std::stop_token& stop);
  bool wants_rounds() const;

  std::shared_ptr<Backend> backend_;
  Messages& messages_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  AbRequest request_;
  std::uint64_t generation_ = 0;
  std::uint64_t failed_generation_ = 0;
  std::array<AbResult, 3> results_;
  std::jthread thread_;
};

}  // namespace reelay::ui

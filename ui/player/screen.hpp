#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "pipeline/endpoints.hpp"

namespace reelay::ui {

/// What the window's textures take.
struct ScreenOptions {
  bool on_device = false;
  Packing packing = Packing::rgba;
  int largest_side = max_side;
  std::function<void()> wake;  ///< Called from a sink's thread when a picture has come.
};

/// A picture to draw.
struct Shot {
  Frame after;
  std::optional<Frame> before;  ///< The same frame without the filters, while comparing.
  Clock::time_point arrived;
};

/// Where a pipeline leaves pictures for the window. It never makes the pipeline wait: what the window does
/// not take in time is dropped. Thread-safe.
class Screen : public std::enable_shared_from_this<Screen> {
 public:
  /// A live screen keeps only the newest picture. Others keep two, to even out the display's beat.
  Screen(ScreenOptions options, bool live) : options_(std::move(options)), depth_(live ? 1 : 2) {}

  /// `own` are filters for this sink alone. HDR is always tone-mapped after them.
  std::shared_ptr<Sink> make_sink(bool filtered, Chain own = {});
  /// While comparing, a picture is held back until its unfiltered twin has come.
  void set_comparing(bool comparing);
  std::optional<Shot> take();
  bool has_shot() const;
  std::int64_t dropped() const;

 private:
  class Inlet;
  void receive(const Frame& frame, bool filtered);
  void present(Shot shot);

  const ScreenOptions options_;
  const std::size_t depth_;
  mutable std::mutex mutex_;
  bool comparing_ = false;
  std::deque<Shot> shots_;
  std::deque<Frame> unpaired_before_;
  std::deque<Frame> unpaired_after_;
  std::int64_t dropped_ = 0;
};

}  // namespace reelay::ui

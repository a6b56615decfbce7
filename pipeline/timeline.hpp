#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "pipeline/frame.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay {

/// A frame as the input gave it, or as one segment of the main line makes it.
struct ChainFrame {
  using Ref = std::shared_ptr<ChainFrame>;
  static constexpr int from_input = -1;

  /// The input's frame that it comes from.
  const ChainFrame& source() const { return parent ? parent->source() : *this; }

  int segment = from_input;
  FrameTime time;
  double gap = 0;            ///< Seconds since the frame before it.
  bool starts_take = false;  ///< It follows a seek, so it is unrelated to earlier times.
  bool starts_run = false;   ///< That, or a gap or a new size. No filter reads across it.
  Ref parent;                ///< What the segment before made of it.
  std::vector<Ref> reads;    ///< The parent among its neighbours, until the frame is made.
  FramePosition position;

  /// The input's picture, or once the frame is made the history that its segment left.
  Frame pixels;
  bool made = false;
  TimeSpan shown;  ///< Once it is made. See `FrameTimes`.

  // Of the input's frames alone.
  std::int64_t number = 0;
  std::int64_t take = 0;
  bool arrived_pinned = false;
};

/// Works out which frames exist after each segment, when they are, and which others they read. It touches no
/// pixel, and a frame that nobody asks for is never made.
///
/// Each segment holds a ring of the frames that it may still read. The input's latest frames are kept too, so
/// that a new plan finds the same past: neither an edit nor a pause changes a result.
class Timeline {
 public:
  /// A paused frame that comes again takes its own place, and is delivered again.
  void push(Frame frame);

  /// No frame follows. `cut` is as in `Source::was_cut`.
  void end(bool cut) {
    ended_ = true;
    cut_ = cut;
  }

  /// What the next plan should be made for. Null if no frame waits.
  const FrameFormat* coming_format() const;

  /// Empties the rings. What has not been delivered will come from this plan.
  void follow(const Plan& plan);

  /// For a plan that follows a change of format: nothing more is made of the frames before this one.
  void pass_over_those_before(const ChainFrame& source) { floor_ = source.number; }
  bool is_passed_over(const ChainFrame& source) const { return source.number < floor_; }

  /// The next frame to deliver. Null until the later frames that it needs have come, or never will.
  const ChainFrame::Ref& current();

  /// The current frame has been delivered.
  void advance();

  /// Whether the rings were emptied since the last call.
  bool take_restart() { return std::exchange(restarted_, false); }

 private:
  using Ref = ChainFrame::Ref;

  /// The frames that come into one segment.
  struct Ring {
    int index = 0;
    Segment segment;
    std::deque<Ref> frames;
    std::size_t cursor = 0;  ///< The one that frames are being made of.
    std::int64_t made = 0;   ///< How many have been made of it.
    std::optional<FrameFormat> last_format;
  };

  struct Mark {
    std::int64_t take = -1;
    double seconds = 0;
    std::int64_t number = -1;
  };

  void restart();
  void forget_old_sources();
  bool is_flushing() const { return ended_ || (last_ && last_->paused); }
  bool is_wanted(const ChainFrame& frame) const;
  Ref pull_source();
  Ref pull(int ring_index);
  static void add_neighbours(const Ring& ring, ChainFrame& frame, int field);
  static Ref next_in_step(Ring& ring);
  Ref next_on_beat(Ring& ring) const;

  std::deque<Ref> sources_;
  std::size_t sources_read_ = 0;
  std::size_t sources_kept_ = 0;
  std::optional<Frame> last_;  ///< That was pushed, without its pixels.
  std::int64_t pushed_ = 0;
  std::int64_t take_ = 0;
  bool ended_ = false;
  bool cut_ = false;

  std::vector<Ring> rings_;
  FrameFormat planned_format_;
  TimeSpan span_;  ///< The beats of an even cadence count from its start.
  bool restarted_ = false;

  Ref current_;
  Mark delivered_;
  std::int64_t floor_ = 0;
};

}  // namespace reelay

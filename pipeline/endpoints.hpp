#pragma once

#include <cmath>
#include <optional>
#include <stop_token>

#include "base/channel.hpp"
#include "filters/core/chain/chain.hpp"
#include "filters/core/picture/chain_output.hpp"
#include "filters/core/picture/time_span.hpp"
#include "pipeline/frame.hpp"

namespace reelay {

/// Where a pipeline's frames come from.
class Source {
 public:
  virtual ~Source() = default;

  /// The next frame, in any format and memory; nothing at the end. Runs on the source thread, and must
  /// return soon after a stop is requested. The pipeline copies pageable frames to pinned memory if it must.
  virtual std::optional<Frame> read(const std::stop_token& stop) = 0;
  /// A live source drops its oldest waiting frame instead of falling behind.
  virtual Overflow overflow() const { return Overflow::block; }

  /// Whether frames come when they are due. Those that a change of rate makes of them are then paced too.
  virtual bool runs_in_real_time() const { return overflow() == Overflow::drop_oldest; }

  /// From its first frame's start to its last one's end, which is infinite if it is not known.
  virtual TimeSpan span() const { return {0, INFINITY}; }

  /// After the end: whether the input goes on beyond `span`, so that its last frame lasts exactly until then.
  virtual bool was_cut() const { return false; }

  /// The next `read` gives the frame that is on screen at that time: the last one, if the time is past the
  /// end. Not every source can.
  virtual void seek(double /*seconds*/) {}
};

struct SinkTraits {
  bool filtered = true;    ///< False for the upright picture before the chain.
  Chain extra;             ///< Filters for this sink alone, after the shared ones.
  bool on_device = false;  ///< Frames stay in the back end's `device_pool`.
  Overflow overflow = Overflow::block;
  int queue_frames = 4;
  bool essential = true;  ///< Its failure ends the pipeline, and not just this sink.
};

/// Where a pipeline's frames go. Each sink has a thread and a queue of its own.
class Sink {
 public:
  virtual ~Sink() = default;

  /// Read once, when the sink is attached.
  virtual SinkTraits traits() const { return {}; }
  /// Runs on the engine thread before the first `write`, and again for each new plan, perhaps during a
  /// `write`. A sink that needs steady frames keeps giving its first answer. See `OutputRequest` for what it
  /// may ask.
  virtual FrameFormat choose_format(const ChainOutput& offer) { return offer.format; }
  virtual void write(const Frame& frame) = 0;
  /// After the last frame, on the sink's thread. Not called after a failure or a cancel.
  virtual void finish() {}
  /// From any thread, after a failure or a cancel: a `write` or `finish` that may be stuck should give up.
  virtual void interrupt() noexcept {}
};

}  // namespace reelay

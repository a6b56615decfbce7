#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "pipeline/backend.hpp"
#include "pipeline/picture_source.hpp"
#include "pipeline/state_store.hpp"
#include "pipeline/timeline.hpp"
#include "pipeline/work.hpp"

namespace reelay {

/// Turns a stream of frames into runs of a plan, for a `Scheduler`. It asks for a plan when one is needed,
/// has each frame uploaded and each segment's frame made once, and gives every run its values and its memory.
///
/// In a steady stream, one run takes a frame in and delivers another. History comes from a pool and goes back
/// when the last run that reads it has let go, so a writer never waits for a reader. For one thread.
class Sequencer {
 public:
  using Planner = std::function<std::shared_ptr<const Plan>(const ChainInput&)>;

  struct Options {
    TimeSpan span{0, INFINITY};   ///< Of the stream.
    bool fits_to_first = false;   ///< See `ChainInput::first`.
    bool may_look_ahead = false;  ///< See `ChainInput`.
    FramePool* pool = nullptr;    ///< For uploads and history, in place of the back end's `device_pool`.
  };

  /// The back end and the pool must outlive it.
  Sequencer(Backend& backend, Planner planner, Options options);

  /// Asks for a new plan before the next run, with these pictures. No frame is lost or delivered twice.
  void replan(Pictures pictures, std::vector<Slate> slates = {});

  void push(Frame frame);

  /// No frame follows, unless it begins another stream. `cut` is as in `Source::was_cut`.
  void end(bool cut = false) { timeline_.end(cut); }

  /// Forgets all frames.
  void clear();

  /// The time of the next frame to be delivered, if `take` can work towards it. Throws what the planner does.
  std::optional<FrameTime> ready();

  /// After `ready` has given a time: the next run, all but its outputs. `stop` ends a wait for a picture.
  Work take(const std::stop_token& stop = {});

  /// In place of `take`: leaves that frame out. Gives the number of the earliest frame that it would have
  /// read, among those pushed since the last `clear`.
  std::int64_t pass_over();

  /// Forgets all frames, and gives the runs that make the first output of one that has no others around it.
  std::vector<Work> take_alone(Frame frame);

  /// Of the frame that waits longest. Null if there is none.
  const FrameFormat* coming_format() const { return timeline_.coming_format(); }

  /// The latest; null before the first frame and after `replan`.
  const std::shared_ptr<const Plan>& plan() const { return plan_; }

 private:
  /// The latest frame of a further picture.
  struct Shown {
    Frame input;
    Frame history;
    std::optional<FrameTime> time;
    std::unique_ptr<Painter> painter;  ///< If it is drawn.
  };

  void make_plan(const FrameFormat& format);
  bool add_frame(ChainFrame& frame, Work& work, int& last_added, const std::stop_token& stop);
  std::optional<Frame> new_picture(int segment, const FrameTimes& times, const std::stop_token& stop);
  void add_picture(int segment, const FrameTimes& times, Work& work, const std::stop_token& stop);
  Frame reachable(Frame frame);
  void upload(Frame& frame, SegmentWork& part);
  Frame new_history(int segment);
  void add_ports(const ChainFrame& frame, Work& work);
  const Frame& behind(const Port& port, const ChainFrame& frame) const;

  Backend& backend_;
  Planner planner_;
  Options options_;
  Studio studio_;
  Pictures pictures_;
  Timeline timeline_;
  StateStore states_;
  ChainInput input_;
  std::shared_ptr<const Plan> plan_;
  std::vector<Shown> shown_;       ///< For each segment; only those of pictures are used.
  std::vector<bool> uploads_;      ///< For each segment, as of its latest frame.
  bool unordered_writes_ = false;  ///< The next run may read what no handover guards.
};

}  // namespace reelay

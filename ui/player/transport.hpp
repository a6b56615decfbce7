#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "pipeline/read_ahead.hpp"
#include "ui/model/drops.hpp"
#include "ui/model/messages.hpp"
#include "ui/model/playback_clock.hpp"
#include "ui/player/feed.hpp"
#include "ui/player/speaker.hpp"

namespace reelay::ui {

struct TransportStatus {
  FeedFacts feed;
  std::optional<FrameFormat> format;  ///< Of the last frame given out.
  double position = 0;                ///< Seconds; during a seek, its goal.
  bool settled = false;               ///< No seek or step is still to be made.
  bool paused = false;
  bool ended = false;
  bool audible = false;
  Drops drops;
};

/// Gives a feed's frames to a pipeline when they are due, with the sound in step: play, pause, step, seek and
/// loop. A thread of its own decodes ahead. The stream never ends, so that the last picture still follows
/// edits. Every method may be called from any thread.
class Transport final : public Source {
 public:
  Transport(std::unique_ptr<Feed> feed, bool paused, Messages& messages);

  std::optional<Frame> read(const std::stop_token& stop) override;
  Overflow overflow() const override { return live_ ? Overflow::drop_oldest : Overflow::block; }
  bool runs_in_real_time() const override { return true; }
  TimeSpan span() const override { return span_; }

  /// Until this is called a file waits on its first frame, so that a slow start costs no frames.
  void start_clock();
  /// Playing on from the end begins again.
  void set_paused(bool paused);
  /// A loop goes round `part`, or without it the whole.
  void set_loop(bool loop, std::optional<TimeSpan> part = {});
  void set_gain(float gain);
  void seek(double seconds) override;
  // Both pause.
  void step_on();
  void step_back();
  /// Gives the last frame once more, unless a new one is about to come.
  void repeat();
  /// Such filters hold a frame back until the next comes, so a pause has to give the last one again.
  void set_filters_look_ahead(bool look_ahead);
  /// Lets go of the file or camera and of the sound device.
  void close();

  TransportStatus status() const;
  /// The sound around the last frame, on the frames' clock. Null without any.
  std::shared_ptr<const SoundQueue> sound() const { return sound_; }
  /// The last few frames given out, all of one format.
  std::vector<Frame> recent_frames() const;

 private:
  void take_note_of_read();

  // All below need the mutex.
  /// The frame to give out now, if any; otherwise it may set when to look again.
  std::optional<Frame> next_frame(Clock::time_point now, std::optional<Clock::time_point>& again);
  std::optional<Frame> paced_frame(Clock::time_point now, std::optional<Clock::time_point>& again);
  void reach_end(Clock::time_point now, std::optional<Clock::time_point>& again);
  Frame take_front();
  Frame pop_front();
  void begin_seek(double seconds);
  void keep_sound_in_step(Clock::time_point now);
  void trail_with_sound(double frame_seconds);
  bool running() const { return started_ && !paused_; }
  void halt();
  void announce();

  Messages& messages_;
  std::unique_ptr<Feed> feed_;
  const FeedFacts opened_;
  const TimeSpan span_;
  const bool live_;
  const std::shared_ptr<SoundQueue> sound_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::uint64_t changes_ = 0;
  std::unique_ptr<Speaker> speaker_;
  double sound_end_ = 0;  ///< Of a live feed's sound, when its last frame was given.
  PlaybackClock clock_;
  std::optional<Clock::time_point> due_;  ///< Of the next frame that has been read ahead.
  std::deque<Frame> recent_;
  std::optional<double> seek_goal_;  ///< Until its frame is given out.
  int steps_ = 0;                    ///< Still to take; negative for backwards.
  bool paused_;
  bool started_ = false;
  std::optional<TimeSpan> loop_;
  bool repeat_ = false;
  bool filters_look_ahead_ = false;
  bool ended_ = false;
  Drops drops_;

  std::int64_t replaced_frames_ = 0;  ///< As `ahead_` last counted them.
  ReadAhead ahead_;
};

}  // namespace reelay::ui

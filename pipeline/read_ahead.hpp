#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "pipeline/backend.hpp"
#include "pipeline/endpoints.hpp"

namespace reelay {

/// Reads a source on a thread of its own, a few frames ahead of whoever takes them. Of a live source it keeps
/// only the newest. Thread-safe.
class ReadAhead {
 public:
  struct Options {
    std::size_t frames = 4;
    Backend* pins_for =
        nullptr;                ///< Pageable frames are copied if this is a GPU. It must outlive the reading.
    bool uploads = false;       ///< All frames then go on to that GPU's memory.
    bool keeps_newest = false;  ///< As of a live source.
    /// Hears what the source has thrown, which counts as its end. This and the next run on the reading
    /// thread, and may call the methods below.
    std::function<void(std::exception_ptr)> on_failure;
    std::function<void()> on_read;  ///< After each frame, and at the end.
  };

  /// The source must outlive the reading.
  ReadAhead(Source& source, Options options) : source_(source), options_(std::move(options)) {}
  ~ReadAhead() { join(); }
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;

  void start();

  /// Reads no more. What has been read can still be taken.
  void stop();

  /// Stops, and returns when the source is no longer in use. For one thread.
  void join();

  /// Drops what has been read, and goes on from that time, even after the end. The frame that an earlier seek
  /// is just finding still comes first, so that the picture moves while a seek bar is dragged.
  void seek(double seconds);

  /// Whether a seek has yet to be begun.
  bool seek_waits() const;

  /// Waits for a frame. Nothing means the end, a stop request or a call of `wake`.
  std::optional<Frame> pop(const std::stop_token& stop = {});
  std::optional<Frame> try_pop();
  std::optional<Frame> peek() const;

  /// Makes the current or next `pop` return at once.
  void wake();

  std::size_t size() const;

  /// Whether nothing is left and nothing more comes, unless after a seek.
  bool drained() const;

  /// Frames of a live source that a newer one has replaced.
  std::int64_t dropped() const;

 private:
  void read_frames();
  std::optional<Frame> read_frame(std::optional<double> goal);
  // These need the mutex.
  void keep(std::optional<Frame> frame, bool sought);
  std::optional<Frame> take_front();

  Source& source_;
  const Options options_;
  const bool live_ = options_.keeps_newest || source_.overflow() == Overflow::drop_oldest;
  std::stop_source stop_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Frame> frames_;
  std::optional<double> seek_;
  std::int64_t dropped_ = 0;
  bool ended_ = false;
  bool woken_ = false;

  std::thread thread_;
};

}  // namespace reelay

#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "pipeline/media/job/open_source.hpp"
#include "pipeline/read_ahead.hpp"

namespace reelay {

/// One of several inputs. It is opened and read on threads of its own, so that it holds up no other, and
/// finds the frame that it shows at each time.
class JoinedInput {
 public:
  JoinedInput(InputName name, ReaderOptions options, std::shared_ptr<Backend> backend, Notify notify);

  // From any thread.

  const InputName& name() const { return name_; }
  /// A camera or a stream, which is retried if it is not there.
  bool may_be_away() const;
  /// Null until it is open.
  const OpenedSource* opened() const;
  /// Why the first attempt to open it failed, if it did.
  std::exception_ptr failure() const;
  Damage damage() const;

  // The rest is for one thread.

  void begin_opening();
  /// Waits for the end of the first attempt; for one that `may_be_away`, only until `deadline`.
  void await_opening(Clock::time_point deadline, const std::stop_token& stop) const;

  void seek(double seconds);
  /// Moves on to the frame for that time on the common clock, and says whether that is a new one.
  bool advance_to(double seconds, bool waits, const std::stop_token& stop);

  const std::optional<Frame>& shown() const { return shown_; }
  bool has_signal() const { return has_signal_; }
  bool has_ended() const { return has_ended_; }

 private:
  void keep_opening(const std::stop_token& stop);
  void begin_reading(OpenedSource opened);
  void end_with(const std::exception_ptr& failure);

  const InputName name_;
  const ReaderOptions options_;
  const std::shared_ptr<Backend> backend_;
  const Notify notify_;

  mutable std::mutex mutex_;
  mutable std::condition_variable_any attempted_;
  std::optional<OpenedSource> opened_;  ///< Neither this nor `ahead_` changes once it is set.
  std::exception_ptr failure_;
  bool given_up_ = false;

  std::optional<Frame> shown_;
  std::optional<Frame> next_;
  double lag_ = 0;  ///< Seconds by which its own clock is behind the common one.
  bool sought_ = false;
  bool has_signal_ = false;
  bool has_ended_ = false;

  std::optional<ReadAhead> ahead_;
  std::jthread opener_;
};

}  // namespace reelay

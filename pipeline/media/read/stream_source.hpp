#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "pipeline/media/read/reader.hpp"

namespace reelay {

struct StreamStatus {
  Damage damage;
  std::int64_t dropped = 0;  ///< Frames passed over for newer ones.
  std::string trouble;       ///< Why no frames come for now.
};

/// A stream through all its connections. One that is lost is retried for as long as the options say, and the
/// frames' clock runs on meanwhile.
class StreamSource final : public Source {
 public:
  /// `first` is open, with these arguments.
  StreamSource(std::unique_ptr<MediaReader> first, InputName input, ReaderOptions options,
               std::shared_ptr<Backend> backend, Notify notify);

  std::optional<Frame> read(const std::stop_token& stop) override;
  bool runs_in_real_time() const override { return is_pushed_; }
  TimeSpan span() const override { return span_; }
  bool was_cut() const override { return was_cut_; }

  /// From any thread.
  StreamStatus status() const;

 private:
  /// False if the stream has ended for good.
  bool reconnect(const std::stop_token& stop);
  /// Null if the server is not back. `cause` then says why.
  std::unique_ptr<MediaReader> try_to_connect(const Resumption& resumption, double seconds_left,
                                              std::string& cause, const std::stop_token& stop) const;
  /// Closes the connection, and keeps its counts.
  void retire_reader(const std::string& trouble);

  const InputName input_;
  const ReaderOptions options_;
  const std::shared_ptr<Backend> backend_;
  const Notify notify_;
  const bool is_pushed_;
  const TimeSpan span_;
  std::optional<Ratio> tick_;  ///< The first frame's.
  bool was_cut_ = false;

  mutable std::mutex mutex_;
  std::unique_ptr<MediaReader> reader_;  ///< Null while lost. Only the reading thread changes it.
  StreamStatus earlier_;                 ///< Of the connections that have ended.
  std::optional<Clock::time_point> waiting_since_;
};

}  // namespace reelay

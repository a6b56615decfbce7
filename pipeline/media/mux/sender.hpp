#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "pipeline/media/mux/connection.hpp"

namespace reelay {

/// Sends packets to a server on a thread of its own, so that `write` never waits. What a slow or lost server
/// does not take in time is dropped, up to a key frame. A lost one is retried for as long as the options say,
/// and one that has never taken the stream only if they say so.
class Sender final : public Carrier {
 public:
  Sender(OutputName url, NetworkOptions options, Notify notify);

  void begin(const AVFormatContext& model) override;
  /// Throws a runtime error, for a packet of the video, once the server has been given up.
  void write(AvPacket packet) override;
  /// Waits until all is sent, and throws if the server is not there for it.
  void finish() override;
  void interrupt() noexcept override { stop_.request_stop(); }

  // From any thread.
  std::int64_t dropped_frames() const;
  std::int64_t interruptions() const;
  std::int64_t sent_bytes() const { return sent_bytes_; }

 private:
  struct Waiting {
    AvPacket packet;
    Clock::time_point since;
  };

  void keep_sending();
  /// Until the end, or it throws.
  void send_all(Connection& connection);
  /// Null at the end.
  AvPacket next_packet();
  /// Throws if the server is to be given up.
  void await_next_attempt(const std::string& cause);
  /// Needs the mutex. Without such a key frame, all is dropped up to the next.
  void drop_to_newest_key_frame(Clock::time_point not_before);

  const OutputName url_;
  const NetworkOptions options_;
  const Notify notify_;
  AvOutput model_{nullptr, avformat_free_context};
  std::stop_source stop_;
  std::atomic<std::int64_t> sent_bytes_ = 0;

  // The thread's own.
  bool was_accepted_ = false;
  std::optional<Clock::time_point> lost_at_;
  int attempts_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Waiting> waiting_;
  bool awaits_key_frame_ = true;
  bool is_closing_ = false;
  std::int64_t dropped_frames_ = 0;
  std::int64_t interruptions_ = 0;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace reelay

#pragma once

#include <optional>
#include <stop_token>

#include "base/clock.hpp"
#include "pipeline/media/mux/carrier.hpp"
#include "pipeline/media/request/names.hpp"
#include "pipeline/media/request/network_options.hpp"

namespace reelay {

/// One connection to a server that takes a stream. Whatever fails, stalls or is stopped throws a runtime
/// error, whose message is the bare cause, without the URL's secrets. For one thread.
class Connection {
 public:
  /// Connects, and announces the streams of `model`, which must outlive this.
  Connection(OutputName url, const AVFormatContext& model, RtspTransport rtsp, std::stop_token stop);
  /// Closes it in order if the server lets it.
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// The first packet is a key frame, and the server's clock begins with it.
  void send(AvPacket packet);

 private:
  Tags options(RtspTransport rtsp) const;
  void begin_operation();
  void check(int result) const;
  std::string cause_of_failure(int result) const;

  const OutputName url_;
  const AVFormatContext& model_;
  const std::stop_token stop_;
  Clock::time_point deadline_;
  std::optional<double> origin_;                           ///< Seconds on the packets' clock.
  std::unique_ptr<AVIOContext, FreedBy<avio_closep>> io_;  ///< Null for RTSP, which has sockets of its own.
  AvOutput output_;
};

}  // namespace reelay

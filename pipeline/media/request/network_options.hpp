#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

namespace reelay {

/// `automatic` is TCP, or UDP from a camera that has no other.
enum class RtspTransport : std::uint8_t { automatic, tcp, udp };

/// For streams, read or sent.
struct NetworkOptions {
  /// Seconds for which a lost stream is retried; may be infinite. Unset leaves it to the caller.
  std::optional<double> reconnect;
  RtspTransport rtsp = RtspTransport::automatic;
  double usual_reconnect = 15;  ///< Unlike `reconnect`, it is not for a server that has never taken a stream.

  double reconnect_seconds() const { return reconnect.value_or(usual_reconnect); }
};

/// A stream through which nothing has passed for this long counts as lost.
inline constexpr std::chrono::milliseconds longest_stall{10'000};

/// The wait before an attempt to connect again. The first is number 0.
inline std::chrono::milliseconds pause_before_attempt(int attempt) {
  return std::chrono::milliseconds(250) * (1 << std::min(attempt, 3));
}

}  // namespace reelay

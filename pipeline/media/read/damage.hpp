#pragma once

#include <cstdint>
#include <string>

namespace reelay {

/// What was wrong with an input that could be read all the same.
struct Damage {
  std::int64_t bad_packets = 0;     ///< Unreadable or incomplete.
  std::int64_t damaged_frames = 0;  ///< Decoded with errors, and given all the same.
  std::int64_t interruptions = 0;   ///< How often a camera or a stream was lost.
  bool ended_early = false;
  std::int64_t missing_frames = 0;  ///< Of an image sequence.

  Damage& operator+=(const Damage& more) {
    bad_packets += more.bad_packets;
    damaged_frames += more.damaged_frames;
    missing_frames += more.missing_frames;
    interruptions += more.interruptions;
    ended_early = ended_early || more.ended_early;
    return *this;
  }

  bool any() const {
    return bad_packets > 0 || damaged_frames > 0 || interruptions > 0 || missing_frames > 0 || ended_early;
  }
};

/// "it ends early; 2 bad packets". Empty without damage.
std::string to_string(const Damage& damage);

}  // namespace reelay

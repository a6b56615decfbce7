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

  bool any() const { return bad_packets > 0 || damaged_frames > 0 || interruptions > 0 || ended_early; }
};

/// "it ends early; 2 bad packets". Empty without damage.
std::string to_string(const Damage& damage);

}  // namespace reelay

#pragma once

#include <cstdint>

namespace reelay::ui {

/// Frames that never reached the screen, by where they were lost.
struct Drops {
  std::int64_t decoder = 0;   ///< Decoded too late, or damaged.
  std::int64_t pipeline = 0;  ///< The filters fell behind.
  std::int64_t display = 0;   ///< Filtered, but replaced by a newer one before the window was drawn.

  std::int64_t total() const { return decoder + pipeline + display; }
  friend Drops operator+(const Drops& a, const Drops& b) {
    return {a.decoder + b.decoder, a.pipeline + b.pipeline, a.display + b.display};
  }
  friend Drops operator-(const Drops& a, const Drops& b) {
    return {a.decoder - b.decoder, a.pipeline - b.pipeline, a.display - b.display};
  }
};

}  // namespace reelay::ui

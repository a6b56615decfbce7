#include "app/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/console.hpp"
#include "base/text.hpp"

namespace reelay {

void show_progress(const std::string& counts, std::optional<double> fraction, Clock::duration elapsed) {
  const double seconds = to_seconds(elapsed);
  if (!fraction || *fraction <= 0) {
    show_status(fmt::format("{}, {} so far", counts, clock_text(seconds)));
    return;
  }
  const double done = std::min(*fraction, 1.0);
  const std::string figures = fmt::format("{:3}%  {}, {} left", static_cast<int>(100 * done), counts,
                                          clock_text(seconds * (1 - done) / done));
  // The bar's length does not follow the figures, which would make it jitter.
  constexpr int room_for_figures = 54;
  const int cells = std::min(status_width() - room_for_figures, 40);
  if (cells < 10) {
    show_status(figures);
    return;
  }
  show_status(fmt::format("[{:-<{}}] {}", std::string(static_cast<int>(done * cells), '#'), cells, figures));
}

}  // namespace reelay

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/options.hpp"
#include "base/clock.hpp"

namespace reelay {

/// Puts a bar, `counts` and the time left on the status line; with no `fraction`, the time so far.
void show_progress(const std::string& counts, std::optional<double> fraction, Clock::duration elapsed);

struct Progress {
  std::string text;                                          ///< The counts, for a person,
  std::vector<std::pair<const char*, std::int64_t>> counts;  ///< and by name for a program.
  std::optional<double> fraction;
  Clock::duration elapsed{};
};

/// Shows progress on standard error, as `--progress` says: a bar on a terminal, or lines of JSON.
class ProgressDisplay {
 public:
  void declare(OptionList& options);
  bool is_json() const { return is_json_; }
  /// May be called often: JSON is printed once a second.
  void show(const Progress& progress);
  /// Removes the bar, or prints the last object.
  void finish(const Progress& progress) const;

 private:
  bool is_json_ = false;
  std::int64_t seconds_told_ = 0;
};

}  // namespace reelay

#include "app/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/console.hpp"
#include "app/json.hpp"
#include "base/text.hpp"

namespace reelay {
namespace {

void print_progress_json(const Progress& progress, bool is_done) {
  Json json;
  for (const auto& [name, count] : progress.counts) json[name] = count;
  json["fraction"] = progress.fraction ? Json(std::clamp(*progress.fraction, 0.0, 1.0)) : Json();
  json["seconds"] = to_seconds(progress.elapsed);
  json["done"] = is_done;
  print_verbatim_message(json.dump());
}

}  // namespace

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

void ProgressDisplay::declare(OptionList& options) {
  options.choice("--progress", "auto is a bar on a terminal; json, a line a second", is_json_,
                 {{"auto", false}, {"json", true}});
}

void ProgressDisplay::show(const Progress& progress) {
  if (!is_json_) return show_progress(progress.text, progress.fraction, progress.elapsed);
  const auto seconds = static_cast<std::int64_t>(to_seconds(progress.elapsed));
  if (std::exchange(seconds_told_, seconds) != seconds) print_progress_json(progress, false);
}

void ProgressDisplay::finish(const Progress& progress) const {
  is_json_ ? print_progress_json(progress, true) : show_status("");
}

}  // namespace reelay

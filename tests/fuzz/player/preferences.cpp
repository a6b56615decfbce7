#include "ui/model/preferences.hpp"

#include "tests/fuzz/fuzz.hpp"

/// Any bytes are either no settings at all, or usable ones that survive a round trip.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using reelay::ui::Preferences;
  const auto parsed = reelay::ui::parse_preferences({reinterpret_cast<const char*>(data), size});
  if (!parsed) return 0;
  const Preferences& read = parsed->preferences;
  reelay::require(read.window.width >= Preferences::least_window.width && read.volume >= 0 &&
                  read.volume <= 100 && read.recent_files.size() <= Preferences::most_recent_files);
  reelay::require(reelay::ui::parse_preferences(to_text(read)).value().preferences == read);
  return 0;
}

#include "pipeline/media/read/damage.hpp"

#include <fmt/core.h>

#include <string_view>

namespace reelay {
namespace {

std::string counted(std::int64_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

}  // namespace

std::string to_string(const Damage& damage) {
  std::string text;
  const auto add = [&](const std::string& part) { text += (text.empty() ? "" : "; ") + part; };
  if (damage.ended_early) add("it ends early");
  if (damage.interruptions > 0) add(counted(damage.interruptions, "interruption"));
  if (damage.bad_packets > 0) add(counted(damage.bad_packets, "bad packet"));
  if (damage.missing_frames > 0) add(counted(damage.missing_frames, "missing frame"));
  if (damage.damaged_frames > 0) add(counted(damage.damaged_frames, "damaged frame"));
  return text;
}

}  // namespace reelay

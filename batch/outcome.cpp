#include "batch/outcome.hpp"

#include <array>
#include <new>

namespace reelay {

std::string_view to_string(FileState state) {
  constexpr std::array names{"pending", "converted", "unchanged", "growing", "busy", "failed"};
  return names.at(static_cast<int>(state));
}

bool is_warning(std::string_view notice) {
  return notice.starts_with("redact hides nothing") || notice.starts_with("faces hides nothing");
}

Outcome failed_outcome(Fault fault, std::string cause) {
  return {.state = FileState::failed, .status = static_cast<int>(fault), .cause = std::move(cause)};
}

Outcome failed_outcome(const std::exception& error) {
  if (const auto* foreseen = dynamic_cast<const Error*>(&error))
    return failed_outcome(foreseen->fault(), error.what());
  const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return failed_outcome(Fault::runtime, out_of_memory ? "out of memory" : error.what());
}

int batch_status(const std::vector<Outcome>& outcomes) {
  int status = 0;
  for (const Outcome& outcome : outcomes) {
    if (outcome.status != 0 && (status == 0 || outcome.status < status)) status = outcome.status;
  }
  return status;
}

}  // namespace reelay

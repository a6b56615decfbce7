#include "pipeline/media/libav/caption_log.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

namespace reelay {

class CaptionLog {
 public:
  std::mutex mutex;
  std::deque<std::uint8_t> bytes;
  std::int64_t forgotten = 0;  ///< How many came before `bytes`.
};

void CaptionMark::advance(std::span<const std::uint8_t> triplets) {
  first = end;
  triplets = triplets.first(triplets.size() / 3 * 3);
  if (triplets.empty()) return;
  if (!log) log = std::make_shared<CaptionLog>();
  end += std::ssize(triplets);
  constexpr std::int64_t most_bytes = 3 * 600 * 600;  // Ten minutes at the standard's 600 triplets a second.
  const std::scoped_lock lock(log->mutex);
  log->bytes.insert(log->bytes.end(), triplets.begin(), triplets.end());
  const std::int64_t excess = std::max<std::int64_t>(std::ssize(log->bytes) - most_bytes, 0);
  log->bytes.erase(log->bytes.begin(), log->bytes.begin() + excess);
  log->forgotten += excess;
}

void CaptionMark::read_from(std::int64_t position, std::vector<std::uint8_t>& into) const {
  if (!log) return;
  const std::scoped_lock lock(log->mutex);
  position = std::max(position, log->forgotten);
  if (position >= end) return;
  const auto from = log->bytes.begin() + (position - log->forgotten);
  into.insert(into.end(), from, from + (end - position));
}

}  // namespace reelay

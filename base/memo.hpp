#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <utility>

namespace reelay {

/// The results of a pure function for the `most` keys that were last asked for. For one thread.
template <class Key, class Value, std::size_t most>
class Memo {
 public:
  template <class Make>
  Value get(const Key& key, const Make& make) {
    const auto known = std::ranges::find(entries_, key, &Entry::first);
    if (known == entries_.end()) {
      entries_.emplace_front(key, make());
      if (entries_.size() > most) entries_.pop_back();
    } else {
      entries_.splice(entries_.begin(), entries_, known);
    }
    return entries_.front().second;
  }

 private:
  using Entry = std::pair<Key, Value>;

  std::list<Entry> entries_;  ///< The latest first.
};

}  // namespace reelay

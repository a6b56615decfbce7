#pragma once

#include "filters/core/picture/geometry.hpp"
#include "pipeline/cpu/prefetch.hpp"

namespace reelay {

/// A team of one member, as filters/core/passes/routine.hpp describes it.
struct LoneTeam {
  void for_each(int items, auto work) const {
    for (int i = 0; i < items; ++i) work(i);
  }

  void for_each_row(const Box box, auto row) const {
    for (int y = box.top; y < box.bottom; ++y) {
      const auto work = row(y);
// The GPU does them at once, so no item depends on another.
#ifndef __clang__
#pragma GCC ivdep
#endif
      for (int x = box.left; x < box.right; ++x) work(x);
    }
  }

  void for_each(const Box box, auto work) const {
    for_each_row(box, [&](int y) { return [&work, y](int x) { work(x, y); }; });
  }

  void copy(const Box box, auto from, auto to) const {
    if (from.step != 1 || to.step != 1 || from.shift != 0 || to.shift != 0)
      return for_each(box, [=](int x, int y) { to.put(x, y, from.at(x, y)); });
    for (int y = box.top; y < box.bottom; ++y)
      move_bytes(&from.place(box.left, y), box.width() * sizeof(*to.first), &to.place(box.left, y));
  }

  void once(auto work) const { work(); }

  int count(int items, auto is_one) const {
    return select(items, is_one, [](int, int) {});
  }

  bool any(const Box box, auto is_one) const {
    int found = 0;
    for (int y = box.top; y < box.bottom; ++y) {
      for (int x = box.left; x < box.right; ++x) found |= is_one(x, y) ? 1 : 0;
    }
    return found != 0;
  }

  int select(int items, auto is_one, auto place) const {
    int rank = 0;
    for (int i = 0; i < items; ++i) {
      if (is_one(i)) place(i, rank++);
    }
    return rank;
  }

  Point index;
};

}  // namespace reelay

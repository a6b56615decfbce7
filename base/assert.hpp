#pragma once

#include <cstdio>
#include <cstdlib>

/// States an invariant. The builds that have tests check it; others only compile it. Never for a user's
/// input.
#define REELAY_ASSERT(condition) \
  (!REELAY_ASSERTIONS || (condition) ? void() : ::reelay::fail_assertion(#condition, __FILE_NAME__, __LINE__))

namespace reelay {

[[noreturn]] inline void fail_assertion(const char* condition, const char* file, int line) {
  static_cast<void>(std::fprintf(stderr, "%s:%d: broken invariant: %s\n", file, line, condition));
  std::abort();
}

}  // namespace reelay

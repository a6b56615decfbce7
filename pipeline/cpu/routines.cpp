// Runs the filters' routines. Highway compiles this file once for each instruction set, and each routine is
// inlined whole, so that the compiler turns its loops into that set's vectors.

#include "pipeline/cpu/routines.hpp"

#include <cstring>

#include "generated/routines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/cpu/routines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "pipeline/cpu/lone_team.hpp"

HWY_BEFORE_NAMESPACE();
namespace reelay::HWY_NAMESPACE {
namespace {

/// Takes copies, so that the compiler knows that no store changes them.
template <class Code>
HWY_NOINLINE HWY_FLATTEN void run_teams(const Code code, const RoutineViews views, const Box teams) {
  if constexpr (requires(const LoneTeam team) { code.run_in(teams, views, team); }) {
    const auto part_at = [&](Point team) { return routines::part_of(views.output.size, Code::part, team); };
    const LoneTeam team{{teams.left, teams.top}};
    code.run_in(part_at(team.index).joined(part_at({teams.right - 1, teams.bottom - 1})), views, team);
  } else {
    typename Code::Shared shared;
    for (int y = teams.top; y < teams.bottom; ++y) {
      for (int x = teams.left; x < teams.right; ++x) {
        const LoneTeam team{{x, y}};
        code.run(views, team, shared);
      }
    }
  }
}

void run_named_routine(const BoundJob& bound, const Box& teams) {
  const auto& routine = std::get<Routine>(bound.job->head);
  with_routine(routine.name, [&](auto code) HWY_ATTR {
    std::memcpy(static_cast<void*>(&code), routine.settings.bytes.data(), sizeof(code));
    run_teams(code, bound.routine_views(), teams);
  });
}

}  // namespace
}  // namespace reelay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reelay {

HWY_EXPORT(run_named_routine);

void run_cpu_routine(const BoundJob& bound, const Box& teams) {
  HWY_DYNAMIC_DISPATCH(run_named_routine)(bound, teams);
}

}  // namespace reelay
#endif

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "filters/core/passes/body.hpp"
#include "filters/core/picture/plane_view.hpp"

// A routine is a filter's own code for work that differs from place to place, such as a list of boxes. It is
// written once for both back ends. Both round every operation on its own, so they give the same bits.
//
// The file filters/FOLDER/SOME_NAME_routine.hpp defines `routines::SomeName`, whose members are its settings.
// The build finds it. It has:
//
//   static constexpr std::string_view name = "some_name";
//   static constexpr int members = ...;  // Of a team on the GPU: a multiple of 32.
//   struct Shared {...};                 // A team's memory. It starts with any values.
//   REELAY_TEAM_FUNCTION void run(const RoutineViews& views, auto& team, Shared& shared) const;
//
// If it works on a `part` of any size, it may also have `run_in(Box own, views, team)`. The CPU then calls
// that once for a whole row of teams, since memory is faster in long rows.
//
// A team is a block on the GPU, and one thread on the CPU. All its members go through `run` in step, and
// write memory only within these calls. Each call ends when all members have done their part.
//
//   void for_each(int count, f(i));  void for_each(Box box, f(x, y));  void once(f());
//   void for_each_row(Box box, row(y));  // That gives an f(x), and so works out once what a row shares.
//   void copy(Box box, Codes from, Codes to);
//   int count(int items, is_one(i));  bool any(Box box, is_one(x, y));
//   int select(int items, is_one(i), place(i, rank));  // Ranks follow the items' order. Gives their number.
//   Point index;                                       // Of this team.
#ifdef __CUDACC__
#define REELAY_TEAM_FUNCTION __device__ __forceinline__
#else
#define REELAY_TEAM_FUNCTION inline
#endif

namespace reelay {

inline constexpr int max_routine_inputs = 9;

/// The part of a routine's call that may change with every frame.
struct RoutineViews {
  std::array<PlaneView, max_routine_inputs> inputs;
  PlaneView output;        ///< Empty if the call rests.
  PlaneView earlier;       ///< The output for the frame before, if the routine remembers and there was one.
  float elapsed = 0;       ///< Seconds since then.
  int* sighted = nullptr;  ///< Where a routine that reports puts how many faces it saw.
  FramePosition position;
  float value = 0;  ///< The pass's live one.
  bool operator==(const RoutineViews&) const = default;
};

}  // namespace reelay

namespace reelay::routines {

/// What a plane from `record_plane` holds.
template <class Record>
REELAY_TEAM_FUNCTION Record* record_in(const PlaneView& view) {
  return reinterpret_cast<Record*>(view.data);
}

/// Of an exact plane that is not turned.
REELAY_TEAM_FUNCTION float& float_at(const PlaneView& view, int x, int y) {
  return reinterpret_cast<float*>(view.data + std::ptrdiff_t{y} * view.pitch)[x];
}

/// A picture's plane, once it is known how its codes are stored. `Dense` ones lie side by side.
template <class Stored, bool Dense = false>
struct Codes {
  REELAY_TEAM_FUNCTION int at(int x, int y) const { return place(x, y) >> shift; }
  REELAY_TEAM_FUNCTION void put(int x, int y, int code) const {
    place(x, y) = static_cast<Stored>(code << shift);
  }
  REELAY_TEAM_FUNCTION Stored& place(int x, int y) const { return first[y * pitch + (Dense ? x : x * step)]; }

  Stored* first;
  std::ptrdiff_t step;
  std::ptrdiff_t pitch;
  int shift;
};

template <class Stored, bool Dense = false>
REELAY_TEAM_FUNCTION Codes<Stored, Dense> codes_in(const PlaneView& view) {
  constexpr int bytes = sizeof(Stored);
  return {reinterpret_cast<Stored*>(view.data), view.step / bytes, view.pitch / bytes,
          bytes == 1 ? 0 : view.shift};
}

/// Calls `visit` with the codes of each plane. They all have one depth.
template <class Visit, class... Views>
REELAY_TEAM_FUNCTION void with_codes(Visit visit, const PlaneView& first, const Views&... others) {
  if (first.sample == Sample::u8) {
    visit(codes_in<std::uint8_t>(first), codes_in<std::uint8_t>(others)...);
  } else {
    visit(codes_in<std::uint16_t>(first), codes_in<std::uint16_t>(others)...);
  }
}

/// The same with a further version for the usual planes, whose loops a compiler can then vectorize.
template <class Visit, class... Views>
REELAY_TEAM_FUNCTION void with_dense_codes(Visit visit, const Views&... views) {
  if (((views.data == nullptr || (views.sample == Sample::u8 && views.step == 1)) && ...)) {
    visit(codes_in<std::uint8_t, true>(views)...);
  } else {
    with_codes(visit, views...);
  }
}

/// A team's part of a plane.
constexpr Box part_of(Size plane, Size part, Point team) {
  return Box{team.x * part.width, team.y * part.height, (team.x + 1) * part.width, (team.y + 1) * part.height}
      .within(plane);
}

/// How many teams it takes to cover a plane.
constexpr Size teams_for(Size plane, Size part) {
  return {ceil_div(plane.width, part.width), ceil_div(plane.height, part.height)};
}

// These take values, where the standard's take references, which a kernel cannot have to a constant.

template <class Number>
constexpr Number least(Number one, Number other) {
  return other < one ? other : one;
}

template <class Number>
constexpr Number most(Number one, Number other) {
  return one < other ? other : one;
}

template <class Number>
constexpr Number limited(Number value, Number low, Number high) {
  return least(most(value, low), high);
}

constexpr float distance(float one, float other) { return most(one - other, other - one); }
constexpr float between(float from, float to, float share) { return from + (to - from) * share; }

/// From 0 to 1 as `share` goes there, with a gentle start and end.
constexpr float eased(float share) {
  share = limited(share, 0.0F, 1.0F);
  return share * share * (3 - 2 * share);
}

constexpr int rounded_down(float value) {
  const auto whole = static_cast<int>(value);
  return static_cast<float>(whole) > value ? whole - 1 : whole;
}

constexpr int rounded(float value) { return rounded_down(value + 0.5F); }

/// Quicker, for what is never negative.
constexpr int rounded_code(float value) {
  return static_cast<int>(value + 0.5F);  // NOLINT(bugprone-incorrect-roundings)
}

}  // namespace reelay::routines

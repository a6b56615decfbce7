#include "pipeline/plan/staging.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/assert.hpp"
#include "base/first_fit.hpp"

namespace reelay {
namespace {

Sample sample_of(const Plane& plane) {
  if (plane.exact) return Sample::f32;
  return plane.max_code > 255 ? Sample::u16 : Sample::u8;
}

int pitch_of(const Plane& plane) { return round_up(plane.size.width * sample_bytes(sample_of(plane)), 64); }

std::size_t bytes_of(const Plane& plane) {
  return static_cast<std::size_t>(pitch_of(plane)) * plane.size.height;
}

/// Jobs of one phase may share stages. A segment of the main line is a phase of its own.
constexpr int still_phase = -2;
constexpr int moving_picture_phase = -1;

int phase_of(const Plan& plan, int segment) {
  const auto& picture = plan.segments[segment].picture;
  if (!picture) return segment;
  return picture->still ? still_phase : moving_picture_phase;
}

int port_index(Plan& plan, const Port& port) {
  const auto index = std::ranges::find(plan.ports, port) - plan.ports.begin();
  if (index == std::ssize(plan.ports)) plan.ports.push_back(port);
  return static_cast<int>(index);
}

/// Gives a plane that a job reads its storage, if that is a frame that comes in or an earlier segment's
/// history.
void connect(Plan& plan, PlaneId id) {
  const Plane& plane = plan.planes[id];
  if (!plane.in_frame && !plane.recalls) return;
  const Plane::Recall recall = plane.recalls.value_or(Plane::Recall{id});
  const int origin = plan.planes[recall.plane].segment;
  Storage& kept = plan.storage[recall.plane];
  if (plane.in_frame) {
    kept = {Storage::Kind::input, sample_of(plane),
            port_index(plan, {.segment = origin,
                              .origin = origin,
                              .kind = Port::Kind::input,
                              .joined = plan.planes[recall.plane].joined}),
            *plane.in_frame};
  } else if (kept.kind == Storage::Kind::nowhere) {
    kept = {Storage::Kind::history,     sample_of(plane), port_index(plan, {origin, origin}), {},
            plan.history_bytes[origin], pitch_of(plane)};
    plan.history_bytes[origin] += bytes_of(plane);
  }
  REELAY_ASSERT(kept.kind == Storage::Kind::input || kept.kind == Storage::Kind::history);
  plan.storage[id] = kept;
  Port port = plan.ports[kept.frame];
  port.segment = plane.segment;
  port.frames = recall.frames;
  plan.storage[id].frame = port_index(plan, port);
}

bool remembers(const Job& job) {
  const auto* routine = std::get_if<Routine>(&job.head);
  return routine != nullptr && routine->remembers;
}

void connect_routine(Plan& plan, const Job& job, const Routine& routine) {
  const Plane& plane = plan.planes[job.output];
  const int segment = plane.segment;
  if (routine.reports) port_index(plan, {segment, segment, Port::Kind::sighting, 0, job.output});
  if (!routine.remembers) return;
  const auto state = static_cast<int>(plan.states.size());
  const auto ordinal = static_cast<int>(std::ranges::count_if(plan.states, [&](const StateKey& key) {
    return key.routine == routine.name && key.joined == plane.joined;
  }));
  plan.states.push_back({routine.name, ordinal, plane.size, bytes_of(plane), plane.joined});
  plan.storage[job.output] = {.kind = Storage::Kind::state,
                              .sample = sample_of(plane),
                              .frame = port_index(plan, {segment, segment, Port::Kind::state, 0, state}),
                              .pitch = pitch_of(plane)};
  plan.ports.push_back({segment, segment, Port::Kind::state, -1, state});
}

bool reads_earlier_runs(const Plan& plan, int segment) {
  return std::ranges::any_of(plan.ports, [&](const Port& port) {
    return port.segment == segment && port.origin != segment && phase_of(plan, port.origin) != still_phase;
  });
}

void fill_stages(Plan& plan, std::vector<Job> jobs) {
  const auto phase = [&](const Job& job) { return phase_of(plan, plan.segment_of(job)); };
  std::ranges::stable_sort(jobs, {}, phase);
  std::vector<std::size_t> ready_from(plan.planes.size());
  std::size_t phase_begins = 0;
  std::optional<int> running_phase;
  for (Job& job : jobs) {
    if (std::exchange(running_phase, phase(job)) != phase(job)) {
      phase_begins = plan.stages.size();
      if (reads_earlier_runs(plan, plan.segment_of(job))) plan.handovers.push_back({phase_begins});
    }
    std::size_t stage = phase_begins;
    for (const PlaneRef& input : inputs_of(job.head)) stage = std::max(stage, ready_from[input.id]);
    for (const PlaneId output : outputs_of(job)) ready_from[output] = stage + 1;
    if (stage == plan.stages.size()) plan.stages.emplace_back();
    if (running_phase == still_phase) plan.still_stages = plan.stages.size();
    plan.stages[stage].push_back(std::move(job));
  }
  for (std::size_t stage = 0; stage < plan.stages.size(); ++stage) {
    if (std::ranges::any_of(plan.stages[stage], remembers)) plan.handovers.push_back({stage, true});
    // Jobs that one kernel can take lie together.
    std::ranges::stable_sort(plan.stages[stage], {}, [](const Job& job) {
      return std::tuple(!is_tiled(job), body_of(job), blends(job));
    });
  }
}

void place_in_scratch(Plan& plan) {
  std::vector<std::size_t> last_used_in(plan.planes.size());
  for (std::size_t stage = 0; stage < plan.stages.size(); ++stage) {
    for (const Job& job : plan.stages[stage]) {
      for (const PlaneRef& input : inputs_of(job.head)) last_used_in[input.id] = stage;
      for (const PlaneId output : outputs_of(job)) last_used_in[output] = stage;
    }
  }
  FirstFit space;
  for (std::size_t stage = 0; stage < plan.stages.size(); ++stage) {
    for (const Job& job : plan.stages[stage]) {
      for (const PlaneId output : outputs_of(job)) {
        const Plane& plane = plan.planes[output];
        if (plan.storage[output].kind != Storage::Kind::nowhere) continue;
        plan.storage[output] = {.kind = Storage::Kind::scratch,
                                .sample = sample_of(plane),
                                .offset = space.take(bytes_of(plane)),
                                .pitch = pitch_of(plane)};
      }
    }
    for (std::size_t id = 0; id < plan.storage.size(); ++id) {
      if (plan.storage[id].kind == Storage::Kind::scratch && last_used_in[id] == stage)
        space.release(plan.storage[id].offset);
    }
  }
  plan.scratch_bytes = space.size();
}

}  // namespace

void arrange_stages(Plan& plan, std::vector<Job> jobs) {
  plan.history_bytes.resize(plan.segments.size());
  for (const Job& job : jobs) {
    for (const PlaneRef& input : inputs_of(job.head)) connect(plan, input.id);
    if (const auto* routine = std::get_if<Routine>(&job.head)) connect_routine(plan, job, *routine);
  }
  fill_stages(plan, std::move(jobs));
  place_in_scratch(plan);
}

}  // namespace reelay

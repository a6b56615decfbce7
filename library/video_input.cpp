#include "library/video_input.hpp"

#include <algorithm>

namespace reelay {

Sequencer VideoInput::make_sequencer() {
  const auto plan_for = [this](ChainInput input) {
    input.first = whole.first;
    return planner.plan_for(input);
  };
  Sequencer sequencer(*backend, plan_for, {.span = whole.span, .may_look_ahead = whole.may_look_ahead});
  sequencer.replan(planner.pictures(), whole.slates);
  return sequencer;
}

void VideoInput::note(const Damage& met) {
  damage = {std::max(damage.bad_packets, met.bad_packets),
            std::max(damage.damaged_frames, met.damaged_frames),
            std::max(damage.interruptions, met.interruptions), damage.ended_early || met.ended_early,
            std::max(damage.missing_frames, met.missing_frames)};
}

void make_frame(Sequencer& sequencer, ImageLanes& lanes, const Image& result, const std::stop_token& stop) {
  for (bool delivered = false; !delivered;) {
    Work work = sequencer.take(stop);
    delivered = work.delivers;
    lanes.run(std::move(work), result);
  }
}

}  // namespace reelay

#include "filters/fps/fps.hpp"

#include "filters/core/passes/pass_list.hpp"

namespace reelay {
namespace {

Picture add_fps(PassList& passes, const Step& step, const Picture& input) {
  const Ratio rate = parse_rate(step.choice("rate"));
  Picture output =
      passes.begin_segment(input, {.awaits_next = true, .cadence = Cadence::even, .rate = rate})[0];
  output.rate = {.fixed = rate};
  return output;
}

}  // namespace

FilterDescriptor fps_filter() {
  return {.name = "fps",
          .help = "Drops or repeats frames for an even rate, and keeps the length",
          .example = "fps=29.97",
          .parameters = {{"rate", "Frames a second; 29.97 means 30000/1001", RateKind{}, "30", true}},
          .add_passes = add_fps,
          .takes_any_size = true,
          .keeps_apostrophes = true};
}

}  // namespace reelay

#include "filters/timing.hpp"

#include <string>

#include "base/error.hpp"

namespace reelay {

void add_span_parameters(std::vector<Parameter>& parameters) {
  constexpr NumberKind time{.least = 0, .most = latest_second, .usual_most = 600, .seconds = true};
  parameters.push_back({"start", "From this second of the input on", time, 0.0});
  parameters.push_back({"end", "Up to this second", time, latest_second});
}

TimeSpan span_of(const Step& step) {
  const double start = step.number("start");
  const double end = step.number("end");
  if (end <= start)
    throw Error(Fault::usage, std::string(step.filter->name) + ": the end must come after the start");
  return {start > 0 ? start : all_the_time.from, end < latest_second ? end : all_the_time.to};
}

}  // namespace reelay

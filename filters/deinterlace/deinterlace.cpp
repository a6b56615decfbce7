#include "filters/deinterlace/deinterlace.hpp"

#include <fmt/core.h>
#include "filters/core/passes/pass_list.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/deinterlace/deinterlace_settings.hpp"
#include "filters/deinterlace/film.hpp"

namespace reelay {
namespace {

Picture add_deinterlace(PassList& passes, const Step& step, const Picture& input) {
  const std::string_view given = step.choice("order");
  const FieldOrder order = given == "auto"  ? input.format.fields
                           : given == "tff" ? FieldOrder::top_first
                                            : FieldOrder::bottom_first;
  const bool counts_fields =
      step.choice("rate") == "film" || (step.choice("rate") == "field" && order != FieldOrder::progressive);
  if (counts_fields && passes.repeats_frames()) {
    throw Error(Fault::usage, fmt::format("deinterlace=rate={} needs each frame once, and those of {} are "
                                          "repeated for a faster input; use plain deinterlace",
                                          step.choice("rate"), excerpt(passes.slate().name)));
  }
  // Pull-down is often encoded with no flags, and fields are matched in either direction.
  if (step.choice("rate") == "film") return as_film(passes, input, order == FieldOrder::bottom_first ? 1 : 0);
  if (order == FieldOrder::progressive) return input;
  const bool doubles = step.choice("rate") == "field" && input.rate.factor == Ratio{};
  const int max_code = input.format.pixels.max_code();
  const auto settings = PackedSettings::of(
      DeinterlaceSettings{order == FieldOrder::top_first ? 0 : 1, static_cast<float>(max_code)});
  const std::vector<Picture> frames = passes.begin_segment(
      input, {.before = 1, .after = 1, .cadence = doubles ? Cadence::fields : Cadence::same});

  Picture output = frames[1];
  output.format.fields = FieldOrder::progressive;
  if (doubles) output.rate.factor = {2, 1};
  for (int c = 0; c < input.format.pixels.components(); ++c) {
    output.planes[c] = passes.add(
        "deinterlace",
        Custom{"deinterlace", settings, {frames[1].planes[c], frames[0].planes[c], frames[2].planes[c]}},
        {input.planes[c].size, max_code});
  }
  return output;
}

std::string_view deinterlace_advice(const FrameFormat& result) {
  return result.fields == FieldOrder::progressive
             ? ""
             : "the input is interlaced and stays so; the filter deinterlace makes it progressive";
}

}  // namespace

FilterDescriptor deinterlace_filter() {
  return {
      .name = "deinterlace",
      .help = "Makes interlaced video progressive, and leaves other video alone",
      .example = "deinterlace=rate=field",
      .parameters =
          {{"rate",
            "One frame for each frame, or for each field, which keeps all motion; film undoes 3:2 pull-down",
            ChoiceKind{{"frame", "field", "film"}}, "frame"},
           {"order", "From the frames' flags, or top or bottom field first whatever they say",
            ChoiceKind{{"auto", "tff", "bff"}}, "auto"}},
      .add_passes = add_deinterlace,
      .advice = deinterlace_advice,
      .takes_any_size = true};
}

}  // namespace reelay

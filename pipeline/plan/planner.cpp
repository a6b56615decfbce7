#include "pipeline/plan/planner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/overloaded.hpp"
#include "filters/color/conversion.hpp"
#include "filters/framing.hpp"
#include "pipeline/plan/fusion.hpp"
#include "pipeline/plan/staging.hpp"

namespace reelay {
namespace {

bool blends_rows(const Pass& pass) {
  return std::visit(Overloaded{[](const Resample& resample) { return !resample.y.is_identity(); },
                               [](const Convolve&) { return true; },
                               [](const Custom& custom) { return custom.reads_other_rows; },
                               [](const Routine& routine) { return routine.reads_other_rows; },
                               [](const auto&) { return false; }},
                    pass.operation);
}

bool interpolates_chroma_rows(const Pass& pass) {
  return std::visit(
      Overloaded{[](const Resample& resample) { return resample.regrids && !resample.y.is_identity(); },
                 [](const Mix& mix) { return mix.step.y != 1; },
                 [](const Recolor& recolor) { return recolor.coding.step.y != 1; },
                 [](const auto&) { return false; }},
      pass.operation);
}

/// The planes that these passes write and in which nothing of the picture has kept its rows apart.
std::set<PlaneId> blended_planes(std::span<const Pass> passes) {
  std::set<PlaneId> blended;
  for (const Pass& pass : passes) {
    const std::vector<PlaneRef> inputs = inputs_of(pass.operation);
    const auto is_blended = [&](const PlaneRef& input) { return blended.contains(input.id); };
    if (blends_rows(pass) || (!inputs.empty() && std::ranges::all_of(inputs, is_blended)))
      blended.insert(pass.output);
  }
  return blended;
}

bool same_geometry(const FrameFormat& one, const FrameFormat& other) {
  return one.size == other.size && one.pixel_aspect == other.pixel_aspect &&
         one.orientation == other.orientation;
}

void check_reach(const std::vector<Segment>& segments) {
  double before = 0;
  double after = 0;
  double frame = 1;  // Of a segment's input, in the stream's frames.
  for (const Segment& segment : segments) {
    before += segment.before * frame;
    after += segment.after * frame;
    if (segment.cadence == Cadence::fields) frame /= 2;
  }
  if (std::max(before, after) <= max_frames_away) return;
  throw Error(
      Fault::usage,
      fmt::format("the filters together may read at most {} frames before or after each", max_frames_away));
}

/// Collects the passes from the input frame to any number of output frames.
class Planner {
 public:
  Planner(const Chain& chain, const ChainInput& input)
      : chain_(chain),
        join_(place_of_join(chain)),
        fitted_after_(std::ranges::find_if(chain.begin(), chain.begin() + static_cast<std::ptrdiff_t>(join_),
                                           [](const Step& step) { return !step.filter->takes_any_size; }) -
                      chain.begin()),
        passes_(input) {
    read_inputs();
    for (std::size_t steps = 0;; ++steps) {
      if (steps == fitted_after_) pictures_.back() = fitted_to_first(steps);
      if (steps == chain.size()) break;
      const Step& step = chain[steps];
      pictures_.push_back(steps == join_
                              ? Inputs{joined(pictures_.back())}
                              : for_each_picture(pictures_.back(), [&](const Picture& picture, int) {
                                  return applied(step, picture);
                                }));
      check_reach(passes_.segments());
    }
    passes_.end_segments();
  }

  const Picture& filtered() const { return pictures_.back()[0].value(); }

  void add_output(const OutputRequest& request) {
    // An output's own filters follow the shared ones or take their place, and share as many as they can.
    Chain steps = request.filtered ? chain_ : Chain{};
    steps.insert(steps.end(), request.extra.begin(), request.extra.end());
    const std::size_t shared = std::ranges::mismatch(steps, chain_).in1 - steps.begin();
    const Inputs begun = shared < fitted_after_ ? fitted_to_first(shared) : recalled(pictures_[shared]);
    Picture picture = join_ < chain_.size() && shared <= join_ ? joined(begun) : begun[0].value();
    for (const Step& step : std::span(steps).subspan(shared)) picture = applied(step, picture);
    if (request.filtered) give_advice(steps, picture.format);
    picture.rate = filtered().rate;
    store(picture, request.choose_format ? request.choose_format(picture) : picture.format);
  }

  Plan finish(bool fuse) && {
    plan_.input = passes_.input();
    plan_.segments = passes_.segments();
    plan_.values = passes_.values();
    plan_.planes = passes_.planes();
    plan_.notes = passes_.notes();
    plan_.storage.resize(plan_.planes.size());
    std::vector<PlaneId> results;
    for (const auto& [id, storage] : results_) {
      plan_.storage[id] = storage;
      results.push_back(id);
    }
    arrange_stages(plan_, make_jobs(passes_, results, fuse));
    return std::move(plan_);
  }

 private:
  /// A picture for each input that has given a frame, or the only one.
  using Inputs = std::vector<std::optional<Picture>>;

  void read_inputs() {
    const ChainInput& input = passes_.input();
    const bool has_several = input.format.joined && join_ < chain_.size();
    formats_ = has_several ? *input.format.joined
                           : JoinedFormats{{{{input.format, input.first.value_or(input.format)}}}};
    Inputs& pictures = pictures_.emplace_back();
    for (const auto& formats : formats_.inputs) {
      if (has_several) passes_.turn_to(static_cast<int>(pictures.size()), 0);
      pictures.push_back(formats ? std::optional(upright(passes_, passes_.stored_picture(formats->format)))
                                 : std::nullopt);
    }
    passes_.turn_to(std::nullopt, 0);
  }

  Inputs recalled(Inputs pictures) {
    for (std::optional<Picture>& picture : pictures) {
      if (picture) picture = passes_.recalled(*picture);
    }
    return pictures;
  }

  /// The pictures through `change`, which gets each with its number. They all end in one segment.
  Inputs for_each_picture(Inputs pictures, const std::function<Picture(const Picture&, int)>& change) {
    const int begin = passes_.segment();
    int end = begin;
    for (int i = 0; std::optional<Picture> & picture : pictures) {
      passes_.turn_to(pictures.size() > 1 ? std::optional(i) : std::nullopt, begin);
      if (picture) picture = change(passes_.recalled(*picture), i);
      end = std::max(end, passes_.segment());
      ++i;
    }
    passes_.turn_to(std::nullopt, end);
    return recalled(std::move(pictures));
  }

  Picture joined(const Inputs& pictures) {
    return chain_[join_].filter->join(passes_, chain_[join_], pictures);
  }

  Picture applied(const Step& step, const Picture& input) {
    const std::size_t earlier_passes = passes_.passes().size();
    Picture output = step.filter->add_passes(passes_, step, input);
    check_fields(output, earlier_passes, step.filter->name);
    return output;
  }

  /// The pictures after that many steps, in the size and shape that each input's first frame had there.
  Inputs fitted_to_first(std::size_t steps) {
    return for_each_picture(pictures_[steps], [&](Picture picture, int input) {
      const JoinedFormats::Input& formats = formats_.inputs[input].value();
      if (same_geometry(formats.format, formats.first)) return picture;
      ChainInput first = passes_.input();
      first.first = first.format = formats.first;
      const FrameFormat target =
          output_of({chain_.begin(), chain_.begin() + static_cast<std::ptrdiff_t>(steps)}, first).format;
      const std::size_t earlier_passes = passes_.passes().size();
      picture = fitted(passes_, picture, target);
      picture.format.pixel_aspect = target.pixel_aspect;
      check_fields(picture, earlier_passes, "fitting it to the first frame's size");
      return picture;
    });
  }

  void store(const Picture& offered, const FrameFormat& format) {
    const std::size_t earlier_passes = passes_.passes().size();
    Picture picture = conformed(passes_, offered, format);
    if (format.pixels.model == Model::yuv) check_fields(picture, earlier_passes, "the change of format");
    FrameFormat written = format;
    if (has_alpha_slot(format.pixels.packing)) {  // Padding is written as opaque alpha.
      written.pixels.alpha = true;
      picture = converted(passes_, picture, written);
    }
    for (int c = 0; c < written.pixels.components(); ++c) {
      PlaneRef ref = picture.planes[c];
      const Plane& plane = passes_.plane(ref);
      if (plane.in_frame || plane.recalls || results_.contains(ref.id) || !passes_.is_whole(ref))
        ref = passes_.add("copy", Copy{ref}, {ref.size, format.pixels.max_code()});
      results_[ref.id] = {Storage::Kind::output, format.pixels.depth > 8 ? Sample::u16 : Sample::u8,
                          static_cast<int>(plan_.outputs.size()), component_place(format.pixels, c)};
    }
    plan_.outputs.push_back(format);
  }

  /// Says so if the passes after `earlier_passes` blend fields. Blended luma is no longer interlaced.
  void check_fields(Picture& picture, std::size_t earlier_passes, std::string_view culprit) {
    if (picture.format.fields == FieldOrder::progressive) return;
    std::vector<Pass> added;
    std::ranges::copy_if(
        std::span(passes_.passes()).subspan(earlier_passes), std::back_inserter(added),
        [&](const Pass& pass) { return !passes_.segments()[passes_.planes()[pass.output].segment].picture; });
    const std::set<PlaneId> blended = blended_planes(added);
    const auto is_blended = [&](int c) {
      return c < picture.format.pixels.color_components() && blended.contains(picture.planes[c].id);
    };
    const bool only_chroma = !is_blended(0);
    if (only_chroma && !is_blended(1) && std::ranges::none_of(added, interpolates_chroma_rows)) return;
    passes_.note(fmt::format(
        "the input is interlaced, and {} blends {}its two fields; deinterlace before it avoids that", culprit,
        only_chroma ? "the colours of " : ""));
    if (!only_chroma) picture.format.fields = FieldOrder::progressive;
  }

  void give_advice(const Chain& steps, const FrameFormat& result) {
    for (const FilterDescriptor& filter : catalog()) {
      if (filter.advice == nullptr || std::ranges::count(steps, &filter, &Step::filter) > 0) continue;
      if (const std::string_view line = filter.advice(result); !line.empty()) passes_.note(std::string(line));
    }
  }

  const Chain& chain_;
  std::size_t join_;
  std::size_t fitted_after_;  ///< Steps.
  JoinedFormats formats_;
  PassList passes_;
  std::vector<Inputs> pictures_;  ///< After each number of steps.
  std::map<PlaneId, Storage> results_;
  Plan plan_;
};

}  // namespace

std::shared_ptr<const Plan> make_plan(const Chain& chain, const ChainInput& input,
                                      const std::vector<OutputRequest>& outputs, bool fuse) {
  Planner planner(chain, input);
  for (const OutputRequest& output : outputs) planner.add_output(output);
  return std::make_shared<const Plan>(std::move(planner).finish(fuse));
}

ChainOutput output_of(const Chain& chain, const ChainInput& input) {
  const Planner planner(chain, input);
  return static_cast<const ChainOutput&>(planner.filtered());
}

}  // namespace reelay

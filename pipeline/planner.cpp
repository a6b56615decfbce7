#include "pipeline/planner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "filters/color/conversion.hpp"
#include "filters/framing.hpp"
#include "filters/overloaded.hpp"
#include "pipeline/fusion.hpp"
#include "pipeline/staging.hpp"

namespace reelay {
namespace {

bool blends_rows(const Pass& pass) {
  return std::visit(
      Overloaded{[](const Resample& resample) { return !resample.y.is_identity(); },
                 [](const Convolve&) { return true; }, [](const Mix& mix) { return mix.step.y != 1; },
                 [](const auto&) { return false; }},
      pass.operation);
}

/// Collects the passes from one input frame to any number of output frames.
class Planner {
 public:
  explicit Planner(const FrameFormat& input) {
    Picture stored;
    stored.format = input;
    stored.format.pixels.packing = Packing::planar;
    stored.format.orientation = {};
    for (int c = 0; c < input.pixels.components(); ++c) {
      stored.planes[c] = passes_.add_plane({input.component_size(c), input.pixels.max_code()});
      homes_[stored.planes[c].id] = frame_home(Home::Kind::input, 0, input.pixels, c);
    }
    plan_.input = input;
    upright_ = turned(passes_, stored, input.orientation);
  }

  const Picture& upright() const { return upright_; }

  Picture filtered(Picture picture, const Chain& chain) {
    for (const Step& step : chain) {
      const std::size_t earlier_passes = passes_.passes().size();
      picture = step.filter->add_passes(passes_, step, picture);
      check_fields(picture, earlier_passes, step.filter->name);
    }
    return picture;
  }

  void add_output(const Picture& offered, const FrameFormat& format) {
    const std::size_t earlier_passes = passes_.passes().size();
    Picture picture = conformed(passes_, offered, format);
    if (format.pixels.model == Model::yuv) check_fields(picture, earlier_passes, "the change of format");
    FrameFormat written = format;
    if (has_alpha_slot(format.pixels.packing)) {  // Padding is written as opaque alpha.
      written.pixels.alpha = true;
      picture = converted(passes_, picture, written);
    }
    const int frame = static_cast<int>(plan_.outputs.size());
    for (int c = 0; c < written.pixels.components(); ++c) {
      PlaneRef plane = picture.planes[c];
      if (homes_.contains(plane.id) || !passes_.is_whole(plane)) {
        plane = passes_.add("copy", Copy{plane}, {plane.size, format.pixels.max_code()});
      }
      homes_[plane.id] = frame_home(Home::Kind::output, frame, format.pixels, c);
      results_.push_back(plane.id);
    }
    plan_.outputs.push_back(format);
  }

  Plan finish(bool fuse) && {
    plan_.planes = passes_.planes();
    plan_.notes = passes_.notes();
    plan_.homes.resize(plan_.planes.size());
    for (const auto& [id, home] : homes_) plan_.homes[id] = home;
    arrange_stages(plan_, make_jobs(passes_, results_, fuse));
    return std::move(plan_);
  }

 private:
  static Home frame_home(Home::Kind kind, int frame, const PixelFormat& pixels, int component) {
    return {kind, pixels.depth > 8 ? Sample::u16 : Sample::u8, frame, component_place(pixels, component)};
  }

  /// Says so if the passes after `earlier_passes` blend fields. Blended luma is no longer interlaced.
  void check_fields(Picture& picture, std::size_t earlier_passes, std::string_view culprit) {
    if (picture.format.fields == FieldOrder::progressive) return;
    const auto added = std::span(passes_.passes()).subspan(earlier_passes);
    if (std::ranges::none_of(added, blends_rows)) return;
    const bool only_chroma =
        std::ranges::all_of(added, [](const Pass& pass) { return pass.label == "color"; });
    passes_.note(fmt::format("the input is interlaced, and {} blends {}its two fields", culprit,
                             only_chroma ? "the colours of " : ""));
    if (!only_chroma) picture.format.fields = FieldOrder::progressive;
  }

  PassList passes_;
  Picture upright_;
  std::map<PlaneId, Home> homes_;
  std::vector<PlaneId> results_;
  Plan plan_;
};

}  // namespace

std::shared_ptr<const Plan> make_plan(const Chain& chain, const FrameFormat& input,
                                      const std::vector<OutputRequest>& outputs, bool fuse) {
  Planner planner(input);
  const Picture filtered = planner.filtered(planner.upright(), chain);
  for (const OutputRequest& output : outputs) {
    const Picture picture = planner.filtered(output.filtered ? filtered : planner.upright(), output.extra);
    planner.add_output(picture, output.choose_format ? output.choose_format(picture) : picture.format);
  }
  return std::make_shared<const Plan>(std::move(planner).finish(fuse));
}

Offer offer_of(const Chain& chain, const FrameFormat& input) {
  Planner planner(input);
  const Picture picture = planner.filtered(planner.upright(), chain);
  return static_cast<const Offer&>(picture);
}

}  // namespace reelay

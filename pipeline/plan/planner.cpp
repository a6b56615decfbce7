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
                               [](const auto&) { return false; }},
                    pass.operation);
}

bool interpolates_chroma_rows(const Pass& pass) {
  return std::visit(
      Overloaded{[](const Resample& resample) { return resample.regrids && !resample.y.is_identity(); },
                 [](const Mix& mix) { return mix.step.y != 1; }, [](const auto&) { return false; }},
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

/// Collects the passes from the input frames to any number of output frames.
///
/// Nothing is carried from frame to frame. A filter that reads its neighbours gets the earlier filters'
/// passes again, on other input frames, so the result cannot depend on lanes, edits or the mode.
class Planner : private PassList {
 public:
  Planner(const Chain& chain, const FrameFormat& input) : shared_steps_(chain.size()), steps_(chain) {
    plan_.input = input;
  }

  Picture filtered() {
    const Picture picture = picture_after(shared_steps_, 0);
    plan_.frames_per_input = picture.rate.factor.num;
    return picture;
  }

  void add_output(const OutputRequest& request) {
    // An output's own filters follow the shared ones, or take their place.
    const Chain shared = steps_;
    const Pictures earlier = pictures_;
    const std::size_t kept = request.filtered ? shared_steps_ : 0;
    const auto is_own = [&](const auto& entry) { return entry.first.first > kept; };
    std::erase_if(pictures_, is_own);
    steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(kept), steps_.end());
    steps_.insert(steps_.end(), request.extra.begin(), request.extra.end());

    Picture picture = picture_after(steps_.size(), 0);
    if (request.filtered) give_advice(picture.format);
    picture.rate.factor.num = plan_.frames_per_input =
        std::max(plan_.frames_per_input, picture.rate.factor.num);
    store(picture, request.choose_format ? request.choose_format(picture) : picture.format);

    std::erase_if(pictures_, is_own);
    pictures_.insert(earlier.begin(), earlier.end());
    steps_ = shared;
  }

  Plan finish(bool fuse) && {
    plan_.planes = planes();
    plan_.notes = notes();
    plan_.storage.resize(plan_.planes.size());
    for (const auto& [id, place] : storage_) plan_.storage[id] = place;
    arrange_stages(plan_, make_jobs(*this, results_, fuse));
    return std::move(plan_);
  }

 private:
  /// By the number of steps that have been applied, and the time in fields.
  using Pictures = std::map<std::pair<std::size_t, int>, Picture>;

  static Storage frame_storage(Storage::Kind kind, int frame, const PixelFormat& pixels, int component) {
    return {kind, pixels.depth > 8 ? Sample::u16 : Sample::u8, frame, component_place(pixels, component)};
  }

  Picture neighbour(int frames) override {
    const auto [steps, field] = running_;
    const int wanted = field + frames * 2 / picture_after(steps, field).rate.factor.num;
    if (std::abs(wanted) > 2 * max_frames_away) {
      throw Error(Fault::usage,
                  fmt::format("the filters together may read at most {} frames before or after each",
                              max_frames_away));
    }
    const Picture picture = picture_after(steps, wanted);
    begin_step(steps, field);
    return picture;
  }

  void begin_step(std::size_t steps, int field) {
    running_ = {steps, field};
    std::vector<int>& fields = plan_.input_fields;
    frame_ = static_cast<int>(std::ranges::find(fields, field) - fields.begin());
    if (frame_ == std::ssize(fields)) fields.push_back(field);
  }

  Picture picture_after(std::size_t steps, int field) {
    if (const auto known = pictures_.find({steps, field}); known != pictures_.end()) return known->second;
    if (steps == 0) return pictures_[{0, field}] = source_picture(field);
    const Picture input = picture_after(steps - 1, field);
    const Step& step = steps_[steps - 1];
    const std::size_t earlier_passes = passes().size();
    begin_step(steps - 1, field);
    Picture output = step.filter->add_passes(*this, step, input);
    check_fields(output, earlier_passes, step.filter->name);
    return pictures_[{steps, field}] = output;
  }

  Picture source_picture(int field) {
    const FrameFormat& input = plan_.input;
    begin_step(0, field);
    Picture stored;
    stored.format = input;
    stored.format.pixels.packing = Packing::planar;
    stored.format.orientation = {};
    for (int c = 0; c < input.pixels.components(); ++c) {
      stored.planes[c] = add_plane({input.component_size(c), input.pixels.max_code()});
      storage_[stored.planes[c].id] = frame_storage(Storage::Kind::input, frame_, input.pixels, c);
    }
    return turned(*this, stored, input.orientation);
  }

  void store(const Picture& offered, const FrameFormat& format) {
    const std::size_t earlier_passes = passes().size();
    frame_ = 0;
    Picture picture = conformed(*this, offered, format);
    if (format.pixels.model == Model::yuv) check_fields(picture, earlier_passes, "the change of format");
    FrameFormat written = format;
    if (has_alpha_slot(format.pixels.packing)) {  // Padding is written as opaque alpha.
      written.pixels.alpha = true;
      picture = converted(*this, picture, written);
    }
    const int frame = static_cast<int>(plan_.outputs.size());
    for (int c = 0; c < written.pixels.components(); ++c) {
      PlaneRef plane = picture.planes[c];
      if (storage_.contains(plane.id) || !is_whole(plane))
        plane = add("copy", Copy{plane}, {plane.size, format.pixels.max_code()});
      storage_[plane.id] = frame_storage(Storage::Kind::output, frame, format.pixels, c);
      results_.push_back(plane.id);
    }
    plan_.outputs.push_back(format);
  }

  /// Says so if the passes after `earlier_passes` blend fields. Blended luma is no longer interlaced.
  void check_fields(Picture& picture, std::size_t earlier_passes, std::string_view culprit) {
    if (picture.format.fields == FieldOrder::progressive) return;
    const auto added = std::span(passes()).subspan(earlier_passes);
    const std::set<PlaneId> blended = blended_planes(added);
    const auto is_blended = [&](int c) {
      return c < picture.format.pixels.color_components() && blended.contains(picture.planes[c].id);
    };
    const bool only_chroma = !is_blended(0);
    if (only_chroma && !is_blended(1) && std::ranges::none_of(added, interpolates_chroma_rows)) return;
    note(fmt::format(
        "the input is interlaced, and {} blends {}its two fields; deinterlace before it avoids that", culprit,
        only_chroma ? "the colours of " : ""));
    if (!only_chroma) picture.format.fields = FieldOrder::progressive;
  }

  void give_advice(const FrameFormat& result) {
    for (const FilterDescriptor& filter : catalog()) {
      if (filter.advice == nullptr || std::ranges::count(steps_, &filter, &Step::filter) > 0) continue;
      if (const std::string_view line = filter.advice(result); !line.empty()) note(std::string(line));
    }
  }

  std::size_t shared_steps_;
  Chain steps_;
  Pictures pictures_;
  Pictures::key_type running_;  ///< Of the running filter's input.
  std::map<PlaneId, Storage> storage_;
  std::vector<PlaneId> results_;
  Plan plan_;
};

}  // namespace

std::shared_ptr<const Plan> make_plan(const Chain& chain, const FrameFormat& input,
                                      const std::vector<OutputRequest>& outputs, bool fuse) {
  Planner planner(chain, input);
  planner.filtered();
  for (const OutputRequest& output : outputs) planner.add_output(output);
  return std::make_shared<const Plan>(std::move(planner).finish(fuse));
}

ChainOutput output_of(const Chain& chain, const FrameFormat& input) {
  const Picture picture = Planner(chain, input).filtered();
  return static_cast<const ChainOutput&>(picture);
}

}  // namespace reelay

#include "pipeline/plan/fusion.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "base/overloaded.hpp"

namespace reelay {
namespace {

// A fused job repeats its earlier steps in the halo of every tile. Beyond these, a trip through memory is
// cheaper.
constexpr int widest_halo = 16;
constexpr int widest_halo_after_resample = 4;
/// Longer windows would leave a GPU few threads with long loops.
constexpr int longest_merged_span = 48;
/// What a pass costs beside its arithmetic, in multiply-adds per sample stored.
constexpr int store_and_load_cost = 6;

bool is_plain_copy(const Operation& operation, Size result) {
  const auto* copy = std::get_if<Copy>(&operation);
  return copy != nullptr && copy->input && copy->input->size == result && copy->at == Point{} &&
         !copy->blends();
}

std::int64_t multiply_adds(const Resample& resample) {
  return std::int64_t{resample.y.output_size} * (std::int64_t{resample.x.input_size} * resample.y.span +
                                                 std::int64_t{resample.x.output_size} * resample.x.span);
}

/// The whole job as one table, if it is linear. One that overshoots is not, because of the clamp after it.
std::optional<Resample> as_resample(const Job& job, Size size) {
  if (job.rescale) return std::nullopt;
  if (const auto* resample = std::get_if<Resample>(&job.head)) {
    if (!job.convolutions.empty() || resample->x.overshoots() || resample->y.overshoots())
      return std::nullopt;
    return *resample;
  }
  if (!is_plain_copy(job.head, size) || job.convolutions.size() != 1 || job.convolutions[0].unsharp)
    return std::nullopt;
  return Resample{inputs_of(job.head)[0], convolution_weights(size.width, job.convolutions[0].x),
                  convolution_weights(size.height, job.convolutions[0].y)};
}

bool merge_weights(Job& job, const Resample& next) {
  const Size size = next.input.size;
  const std::optional<Resample> earlier = as_resample(job, size);
  if (!earlier ||
      std::max({earlier->x.span, earlier->y.span, next.x.span, next.y.span}) > longest_merged_span) {
    return false;
  }
  Resample merged{earlier->input, compose(earlier->x, next.x), compose(earlier->y, next.y)};
  const std::int64_t apart =
      multiply_adds(*earlier) + size.area() * store_and_load_cost + multiply_adds(next);
  if (std::max(merged.x.span, merged.y.span) > longest_merged_span || multiply_adds(merged) > apart)
    return false;
  job.head = std::move(merged);
  job.convolutions.clear();
  return true;
}

bool share_tile(Job& job, const Convolution& next) {
  const int halo = std::max(job.halo().x + next.radius().x, job.halo().y + next.radius().y);
  const int limit = std::holds_alternative<Resample>(job.head) ? widest_halo_after_resample : widest_halo;
  if (job.rescale || job.convolutions.size() == Job::max_convolutions || halo > limit) return false;
  job.convolutions.push_back(next);
  return true;
}

bool ride_on_store(Job& job, const Mix& next) {
  if (job.rescale || !next.others.empty()) return false;
  job.rescale = Rescale{next.rule.gain, next.rule.offset};
  return true;
}

/// Whether decoding undoes the encoding, so that both can be left out.
bool undoes(const ColorRows& decode, const ColorRows& encode) {
  for (int c = 0; c < 3; ++c) {
    for (int s = 0; s < 4; ++s) {
      float product = s == 3 ? decode[c][3] : 0;
      for (int k = 0; k < 3; ++k) product += decode[c][k] * encode[k][s];
      if (std::abs(product - (c == s ? 1.0F : 0.0F)) > 1e-5F) return false;
    }
  }
  return true;
}

/// The colours stay R, G and B from one body to the next. That skips no clamp, unless a body overshoots.
bool stay_in_rgb(Recolor& recolor, const Recolor& next) {
  const RgbCoding before = recolor.coding;
  if (recolor.bodies.size() + next.bodies.size() > Recolor::max_bodies || recolor.bodies.back().overshoots ||
      recolor.curves != decltype(recolor.curves){} || before.step != next.coding.step ||
      before.siting != next.coding.siting || !undoes(next.coding.decode, before.encode)) {
    return false;
  }
  recolor.bodies.insert(recolor.bodies.end(), next.bodies.begin(), next.bodies.end());
  recolor.coding = next.coding;
  recolor.coding.decode = before.decode;
  recolor.coding.dithers |= before.dithers;
  return true;
}

/// Makes `job`, which writes all the pass's inputs, do the pass as well. It then writes the pass's outputs in
/// their place.
bool absorb(Job& job, const Pass& pass) {
  std::vector<PlaneId> outputs = outputs_of(job);
  std::vector<std::size_t> places;
  for (const PlaneRef& input : inputs_of(pass.operation))
    places.push_back(std::ranges::find(outputs, input.id) - outputs.begin());
  const bool follows_tile = is_tiled(job);
  auto* const recolor = std::get_if<Recolor>(&job.head);
  const bool absorbed = std::visit(
      Overloaded{[&](const Resample& next) { return follows_tile && merge_weights(job, next); },
                 [&](const Convolve& next) { return follows_tile && share_tile(job, next.kernel); },
                 [&](const Mix& next) { return follows_tile && ride_on_store(job, next); },
                 [&](const Recolor& next) {
                   return recolor != nullptr && places == std::vector<std::size_t>{0, 1, 2} &&
                          stay_in_rgb(*recolor, next);
                 },
                 [&](const Custom& next) {
                   if (recolor == nullptr || !next.only_looks_up || recolor->curves.at(places[0]))
                     return false;
                   recolor->curves.at(places[0]) = next.table;
                   return true;
                 },
                 [](const auto&) { return false; }},
      pass.operation);
  if (!absorbed) return false;
  job.labels.push_back(pass.label);
  for (PlaneId id = pass.output; const std::size_t place : places) outputs[place] = id++;
  job.output = outputs[0];
  job.further_outputs.assign(outputs.begin() + 1, outputs.end());
  return true;
}

Job job_of(const Pass& pass, const Plane& result) {
  Job job{.labels = {pass.label}, .max_code = result.max_code, .output = pass.output};
  for (int i = 1; i < count_outputs(pass.operation); ++i) job.further_outputs.push_back(pass.output + i);
  if (const auto* convolve = std::get_if<Convolve>(&pass.operation)) {
    job.head = Copy{convolve->input};
    job.convolutions = {convolve->kernel};
  } else {
    job.head = pass.operation;
  }
  return job;
}

bool is_needed(const Pass& pass, const std::vector<int>& readers) {
  return std::ranges::any_of(std::span(readers).subspan(pass.output, count_outputs(pass.operation)),
                             [](int count) { return count > 0; });
}

/// How often each plane is read on the way to the results; 0 marks a pass that nothing needs.
std::vector<int> count_readers(const PassList& passes, const std::vector<PlaneId>& results) {
  std::vector<int> readers(passes.planes().size());
  for (const PlaneId result : results) ++readers[result];
  for (const Pass& pass : passes.passes() | std::views::reverse) {
    if (!is_needed(pass, readers)) continue;
    for (const PlaneRef& input : inputs_of(pass.operation)) {
      ++readers[input.id];
      if (const auto& recall = passes.plane(input).recalls) ++readers[recall->plane];
    }
  }
  return readers;
}

}  // namespace

std::vector<Job> make_jobs(const PassList& passes, const std::vector<PlaneId>& results, bool fuse) {
  const std::vector<int> readers = count_readers(passes, results);
  std::vector<Job> jobs;
  for (const Pass& pass : passes.passes()) {
    if (!is_needed(pass, readers)) continue;
    const std::vector<PlaneRef> inputs = inputs_of(pass.operation);
    // The job that writes all those inputs, for this pass alone.
    const auto feeds_pass = [&](const Job& job) {
      return std::ranges::all_of(inputs, [&](const PlaneRef& input) {
        return readers[input.id] == 1 && passes.is_whole(input) &&
               (input.id == job.output || std::ranges::count(job.further_outputs, input.id) > 0);
      });
    };
    if (fuse && !inputs.empty()) {
      const auto writer = std::ranges::find_if(jobs, feeds_pass);
      if (writer != jobs.end() && absorb(*writer, pass)) continue;
    }
    jobs.push_back(job_of(pass, passes.planes()[pass.output]));
  }
  return jobs;
}

}  // namespace reelay

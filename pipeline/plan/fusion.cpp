#include "pipeline/plan/fusion.hpp"

#include <algorithm>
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

/// Makes `job`, which writes the pass's first input, do the pass as well.
bool absorb(Job& job, const Pass& pass) {
  if (!is_tiled(job)) return false;
  const bool absorbed =
      std::visit(Overloaded{[&](const Resample& next) { return merge_weights(job, next); },
                            [&](const Convolve& next) { return share_tile(job, next.kernel); },
                            [&](const Mix& next) { return ride_on_store(job, next); },
                            [](const auto&) { return false; }},
                 pass.operation);
  if (absorbed) {
    job.labels.push_back(pass.label);
    job.output = pass.output;
  }
  return absorbed;
}

Job job_of(const Pass& pass, const Plane& result) {
  Job job{.labels = {pass.label}, .max_code = result.max_code, .output = pass.output};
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
    if (fuse && inputs.size() == 1 && readers[inputs[0].id] == 1 && passes.is_whole(inputs[0])) {
      const auto writer = std::ranges::find(jobs, inputs[0].id, &Job::output);
      if (writer != jobs.end() && absorb(*writer, pass)) continue;
    }
    jobs.push_back(job_of(pass, passes.planes()[pass.output]));
  }
  return jobs;
}

}  // namespace reelay

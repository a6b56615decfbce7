#include "pipeline/cuda/batch_resize.hpp"

#include <algorithm>
#include <cstring>

#include "pipeline/bound_job.hpp"

namespace reelay::cuda {
namespace {

/// Whether it only resamples rows of the input's bytes from left to right.
bool resizes_input_bytes(const Plan& plan, const Job& job) {
  const auto* resample = std::get_if<Resample>(&job.head);
  if (resample == nullptr || job.labels.size() != 1 || plan.planes[job.output].max_code != 255) return false;
  const Storage& input = plan.storage[resample->input.id];
  return input.kind == Storage::Kind::input && input.sample == Sample::u8 &&
         resample->input.across == Point{1, 0};
}

/// Whether it writes the whole of that plane as it is turned.
bool writes_samples_of(const Plan& plan, const Job& job, PlaneId plane) {
  return body_of(job) == routines::WriteSamples::name &&
         inputs_of(job.head)[0] == PlaneRef{.id = plane, .size = plan.planes[plane].size};
}

/// The most bytes of a row that so many neighbouring groups read, in whole words.
int widest_tile_bytes(const AxisWeights& axis, int groups, int interleaved) {
  int widest = 0;
  for (int first = 0; first < std::ssize(axis.first); first += groups) {
    const int last = std::min<int>(first + groups, std::ssize(axis.first)) - 1;
    widest = std::max(widest,
                      (axis.first[last] + axis.span) * interleaved - (axis.first[first] * interleaved & ~3));
  }
  return round_up(widest, 4);
}

}  // namespace

/// In the order in which they lie in the input. Empty if the plan is not fit.
std::vector<BatchResize::Component> BatchResize::components_of(const Plan& plan) {
  const FrameFormat& input = plan.input.format;
  if (plan.segments.size() != 1 || plan.stages.size() > 2 || input.pixels.model == Model::yuv) return {};
  std::vector<Component> components;
  for (const Job& job : plan.stages.front()) {
    if (!resizes_input_bytes(plan, job)) return {};
    const auto writes = std::ranges::find_if(
        plan.stages.back(), [&](const Job& later) { return writes_samples_of(plan, later, job.output); });
    components.push_back({&job, writes != plan.stages.back().end() ? &*writes : nullptr});
    if (components.back().writes == nullptr && plan.stages.size() > 1) return {};
  }
  if (std::ssize(components) != input.pixels.components() || plan.stages.back().size() != components.size())
    return {};
  std::ranges::sort(components, {}, [&](const Component& component) {
    return plan.storage[std::get<Resample>(component.resizes->head).input.id].place.first;
  });
  return components;
}

BatchAxis BatchResize::upload(const AxisWeights& axis, cudaStream_t stream) {
  const auto on_device = [&](const auto& values) {
    const std::span bytes = std::as_bytes(std::span(values));
    std::byte* table = tables_.emplace_back(allocate_device(bytes.size())).get();
    check(cudaMemcpyAsync(table, bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream),
          "cudaMemcpyAsync");
    return table;
  };
  return {reinterpret_cast<const int*>(on_device(axis.first)),
          reinterpret_cast<const float4*>(on_device(axis.weights)), axis.span};
}

std::optional<BatchResize> BatchResize::of(const Plan& plan, cudaStream_t stream) {
  BatchResize resize;
  resize.components_ = components_of(plan);
  if (resize.components_.empty()) return std::nullopt;
  const auto count = static_cast<int>(resize.components_.size());
  // Outside YUV, all components have the same weights.
  const auto& resample = std::get<Resample>(resize.components_[0].resizes->head);
  BatchResizeLaunch& launch = resize.launch_;
  launch.interleaved = plan.storage[resample.input.id].place.step;
  if (launch.interleaved != 1 && launch.interleaved != count) return std::nullopt;
  launch.planes = count / launch.interleaved;
  launch.output_size = {resample.x.output_size, resample.y.output_size};

  // A word for each thread, and tiles of even widths.
  const auto groups = static_cast<int>(resample.x.first.size());
  const auto bytes_of_tiles = [&](int tiles) {
    return widest_tile_bytes(resample.x, ceil_div(groups, tiles), launch.interleaved);
  };
  int tiles = 1;
  while (tiles < groups && bytes_of_tiles(tiles) > 4 * BatchResizeLaunch::threads) ++tiles;
  launch.tile_groups = ceil_div(groups, tiles);
  resize.shared_bytes_ = bytes_of_tiles(tiles) * sizeof(float4);
  constexpr std::size_t shared_bytes_of_every_gpu = 48 << 10;
  if (resize.shared_bytes_ > shared_bytes_of_every_gpu) return std::nullopt;
  launch.x = resize.upload(resample.x, stream);
  launch.y = resize.upload(resample.y, stream);
  return resize;
}

void BatchResize::launch(std::span<const Work> runs, cudaStream_t stream) const {
  const auto views_of = [&](const Work& work, const Component& component) {
    const LaneMemory memory{{&work.outputs[0].view, 1}};
    return std::pair(
        bind_job(work, memory, *component.resizes).inputs[0],
        bind_job(work, memory, component.writes ? *component.writes : *component.resizes).output());
  };
  BatchResizeLaunch launch = launch_;
  const auto [input, output] = views_of(runs[0], components_[0]);
  const auto [next_input, next_output] = views_of(runs[1], components_[0]);
  launch.input_pitch = input.pitch;
  launch.output_pitch = output.pitch;
  launch.input_stride = next_input.data - input.data;
  launch.output_stride = next_output.data - output.data;

  constexpr std::size_t most_layers = 65535;
  const std::size_t most_pictures = most_layers / launch.planes;
  for (std::size_t first = 0; first < runs.size(); first += most_pictures) {
    std::uintptr_t offsets = launch.input_stride | input.pitch | input.size.width * launch.interleaved;
    for (std::size_t c = 0; c < components_.size(); ++c) {
      const auto [from, to] = views_of(runs[first], components_[c]);
      BatchComponent& component =
          launch.components.at(c) = {from.data, to.data, {.samples = {.step = to.step}}};
      if (const Job* writes = components_[c].writes) {
        std::memcpy(static_cast<void*>(&component.writing),
                    std::get<Routine>(writes->head).settings.bytes.data(), sizeof component.writing);
      }
      if (c % launch.interleaved == 0) offsets |= reinterpret_cast<std::uintptr_t>(from.data);
    }
    launch.in_words = offsets % 4 == 0;
    const dim3 blocks(ceil_div(launch.output_size.width, 4 * launch.tile_groups),
                      ceil_div(launch.output_size.height, 4),
                      std::min(runs.size() - first, most_pictures) * launch.planes);
    void* argument = &launch;
    check(cudaLaunchKernel(batch_resize_kernel(), blocks, BatchResizeLaunch::threads, &argument,
                           shared_bytes_, stream),
          "cudaLaunchKernel");
  }
}

}  // namespace reelay::cuda

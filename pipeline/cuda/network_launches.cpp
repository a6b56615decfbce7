#include "pipeline/cuda/network_launches.hpp"

#include "base/assert.hpp"
#include "base/overloaded.hpp"

namespace reelay::cuda {
namespace {

constexpr int usual_tile_height = 8;

template <class Step>
Launch tiled_launch(const Step& step, const void* kernel, Size size, int tile_height, int layers) {
  return {
      .kernel = kernel,
      .blocks = dim3(ceil_div(size.width, network_tile_width), ceil_div(size.height, tile_height), layers),
      .threads = network_tile_width * tile_height,
      .argument = StepLaunch<Step>{.step = step, .tile_height = tile_height}};
}

Launch block_launch(const BlockStep& step) {
  const auto [side, stride, padding] = step.footprint;
  const int tile_height = stride == 2              ? 4
                          : step.size.height <= 10 ? round_up(step.size.height, 2)
                                                   : usual_tile_height;
  // More channels to a thread spare loads, but a small layer is done sooner on more blocks.
  constexpr int enough_blocks = 100;
  const int tiles = ceil_div(step.size.width, network_tile_width) * ceil_div(step.size.height, tile_height);
  const int all_quads = ceil_div(step.pointwise.channels, 4);
  int quads = 4;
  while (quads > 1 && (quads > all_quads || tiles * ceil_div(all_quads, quads) < enough_blocks)) quads /= 2;

  Launch launch =
      tiled_launch(step, block_kernel(step.input, quads), step.size, tile_height, ceil_div(all_quads, quads));
  const int region = ((network_tile_width - 1) * stride + side) * ((tile_height - 1) * stride + side);
  launch.threads = round_up(region, 32);
  REELAY_ASSERT(launch.threads <= most_block_step_threads);
  launch.shared_bytes = sizeof(float4) * quads * (2 + step.pointwise.taps + step.depthwise.taps + region);
  return launch;
}

}  // namespace

std::vector<Launch> network_launches(const NetworkProgram& program) {
  const Overloaded launch_of{
      [](const StemStep& step) {
        return tiled_launch(step, stem_kernel(), step.result.size, usual_tile_height,
                            step.result.pitch() / channel_group);
      },
      [](const BlockStep& step) { return block_launch(step); },
      [](const GateStep& step) {
        return Launch{
            .kernel = gate_kernel(), .threads = gate_threads, .argument = StepLaunch<GateStep>{.step = step}};
      },
      [&](const OutputStep& step) {
        Size largest{program.results.width, 0};
        for (const OutputChannel& channel : step.channels)
          largest.height = std::max(largest.height, channel.size().height);
        return tiled_launch(step, output_kernel(), largest, 2 * usual_tile_height, step.count);
      }};
  std::vector<Launch> launches;
  launches.reserve(program.steps.size());
  for (const NetworkStep& step : program.steps) {
    launches.push_back(std::visit(launch_of, step));
    launches.back().continues = launches.size() > 1;
  }
  return launches;
}

}  // namespace reelay::cuda

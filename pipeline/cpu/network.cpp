// A network's steps on bands of rows. Highway compiles this file once for each instruction set.

#include "pipeline/cpu/network.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>
#include <utility>

#include "filters/core/network/program.hpp"
#include "filters/core/passes/color_body.hpp"
#include "pipeline/cpu/tile_buffer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pipeline/cpu/network.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reelay::HWY_NAMESPACE {
namespace {

#include "pipeline/cpu/vector_math.inl"
// That comes first.
#include "pipeline/cpu/network_rows.inl"

/// A thread's share of a step.
struct Band {
  const BoundJob& bound;
  const float* weights;
  float* arena;
  int top;
  int bottom;
  TileBuffer& spare;
};

void run_step(const StemStep& step, const Band& band) {
  constexpr int side = StemStep::side;
  const auto [unused, stride, padding] = step.footprint;
  const int length = (step.result.size.width - 1) * stride + side;
  band.spare.cover({0, 0, length, side * StemStep::planes});
  std::array<const float*, side * side * StemStep::planes> taps{};
  for (int y = band.top; y < band.bottom; ++y) {
    for (int row = 0; row < side * StemStep::planes; ++row) {
      const int dy = row / StemStep::planes;
      const PlaneView& plane = band.bound.inputs[row % StemStep::planes];
      const int source = y * stride + dy - padding.y;
      const int count =
          source < 0 || source >= plane.size.height ? 0 : std::min(plane.size.width, length - padding.x);
      float* padded = band.spare.at(0, row);
      std::fill_n(padded, padding.x, 0.0F);
      if (count > 0)
        std::copy_n(reinterpret_cast<const float*>(plane.at(0, source)), count, padded + padding.x);
      std::fill(padded + padding.x + count, padded + length, 0.0F);
      for (int dx = 0; dx < side; ++dx)
        taps[(dy * side + dx) * StemStep::planes + row % StemStep::planes] = padded + dx;
    }
    weigh_row(step.weights, band.weights, TapRows{taps.data(), stride}, step.result.size.width,
              row_in(band.arena, step.result, y));
  }
}

void pointwise_row(const BlockStep& step, const Band& band, int y, float* to) {
  const ChannelTaps taps{operand_row(band.arena, step.input, y, band.spare.at(0, 0)),
                         step.input.tensor.pitch()};
  weigh_row(step.pointwise, band.weights, taps, step.input.size().width, to);
}

/// The pointwise layer's rows pass through a ring, with zeros around them.
void run_with_depthwise(const BlockStep& step, const Band& band) {
  const auto [side, stride, padding] = step.footprint;
  const Size input = step.input.size();
  const int pitch = step.pointwise.pitch();
  const int length = (round_up(step.size.width, depthwise_pixels) * stride + side) * pitch;
  constexpr int first_in_ring = 3;  // After the operand's row and two of results.
  band.spare.cover({0, 0, std::max(length, input.width * step.input.tensor.pitch()), first_in_ring + side});
  std::array<float*, Network::max_side> ring{};
  for (int i = 0; i < side; ++i) std::fill_n(ring[i] = band.spare.at(0, first_in_ring + i), length, 0.0F);
  const auto depthwise = side == 3 ? (stride == 1 ? depthwise_row<3, 1> : depthwise_row<3, 2>)
                                   : (stride == 1 ? depthwise_row<5, 1> : depthwise_row<5, 2>);
  const auto result_row = [&](int y) HWY_ATTR {
    return step.result.exists() ? row_in(band.arena, step.result, y) : band.spare.at(0, 1 + y % 2);
  };
  int next = band.top * stride - padding.y;
  for (int y = band.top; y < band.bottom; ++y) {
    for (; next < y * stride - padding.y + side; ++next) {
      std::rotate(ring.begin(), ring.begin() + 1, ring.begin() + side);
      if (next < 0 || next >= input.height) {
        std::fill_n(ring[side - 1], length, 0.0F);
      } else {
        pointwise_row(step, band, next, ring[side - 1] + padding.x * pitch);
      }
    }
    depthwise(step.depthwise, band.weights, ring.data(), step.size.width, result_row(y));
    if (step.adds_pointwise)
      add_floats(ring[padding.y] + padding.x * pitch, step.size.width * pitch, result_row(y));
    if (step.pooled.exists() && y % 2 == 1)
      pool_rows(result_row(y - 1), result_row(y), step.pooled, row_in(band.arena, step.pooled, y / 2));
  }
}

void run_step(const BlockStep& step, const Band& band) {
  if (step.depthwise.taps > 0) return run_with_depthwise(step, band);
  band.spare.cover({0, 0, step.size.width * step.input.tensor.pitch(), 1});
  for (int y = band.top; y < band.bottom; ++y) {
    float* to = row_in(band.arena, step.result, y);
    pointwise_row(step, band, y, to);
    if (step.residual.exists())
      add_floats(row_in(band.arena, step.residual, y), step.size.width * step.result.pitch(), to);
  }
}

void run_step(const GateStep& step, const Band& band) {
  const Size size = step.input.size();
  const int pitch = step.input.tensor.pitch();
  const int strands = step.strands();
  band.spare.cover({0, 0, std::max({size.width * pitch, strands * pitch, Network::max_channels}), 2});
  float* values = band.spare.at(0, 1);
  std::fill_n(values, strands * pitch, 0.0F);
  for (int y = 0; y < size.height; ++y) {
    const float* row = operand_row(band.arena, step.input, y, band.spare.at(0, 0));
    for (int x = 0; x < size.width; ++x)
      add_floats(row + x * pitch, pitch, values + ((y * size.width + x) & (strands - 1)) * pitch);
  }
  for (int half = strands / 2; half > 0; half /= 2) add_floats(values + half * pitch, half * pitch, values);
  for (int c = 0; c < pitch; ++c) values[c] /= static_cast<float>(size.area());

  float* results = band.spare.at(0, 0);
  for (Weights layer : step.layers) {
    if (layer.taps == 0) break;
    const Activation activation = std::exchange(layer.activation, Activation::none);
    weigh_row(layer, band.weights, ChannelTaps{values, 0}, 1, results);
    for (int c = 0; c < layer.pitch(); c += lanes)
      store_samples(activated(load_samples(results + c), activation), values + c);
  }
  std::copy_n(values, step.result.pitch(), band.arena + step.result.offset);
}

void run_step(const OutputStep& step, const Band& band) {
  for (const OutputChannel& output : std::span(step.channels).first(step.count)) {
    const Size size = output.size();
    const int pitch = output.tensor.pitch();
    for (int y = std::max(band.top - output.top, 0); y < std::min(band.bottom - output.top, size.height);
         ++y) {
      auto* to = reinterpret_cast<float*>(band.bound.output().at(0, output.top + y));
      for (int first = 0; first < output.spread; ++first) {
        const float* from =
            row_in(band.arena, output.tensor, y / output.spread) + output.channel_at(first, y);
        for (int x = first; x < size.width; x += output.spread, from += pitch) to[x] = *from;
      }
      // A plane's rows have room for whole vectors.
      for (int x = 0; x < size.width; x += lanes)
        store_samples(activated(load_samples(to + x), output.activation), to + x);
    }
  }
}

void run_network_band(const BoundJob& bound, const NetworkStep& step, int top, int bottom,
                      TileBuffer& spare) {
  const Band band{bound,
                  std::get<Inference>(bound.job->head).program->weights.data(),
                  reinterpret_cast<float*>(bound.outputs[Inference::arena].data),
                  top,
                  bottom,
                  spare};
  std::visit([&](const auto& held) HWY_ATTR { run_step(held, band); }, step);
}

}  // namespace
}  // namespace reelay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reelay {

HWY_EXPORT(run_network_band);

void run_cpu_network(const BoundJob& bound, Workers& workers) {
  const NetworkProgram& program = *std::get<Inference>(bound.job->head).program;
  for (const NetworkStep& step : program.steps) {
    const int rows = std::visit(Overloaded{[](const StemStep& stem) { return stem.result.size.height; },
                                           [](const BlockStep& block) { return block.size.height; },
                                           [](const GateStep&) { return 1; },
                                           [&](const OutputStep&) { return program.results.height; }},
                                step);
    // Even, for a pool, and not so thin that the rows around a band are most of its work.
    const int height = std::max(4, round_up(ceil_div(rows, workers.count()), 2));
    workers.for_each(ceil_div(rows, height), [&](std::size_t band) {
      thread_local TileBuffer spare;
      const int top = static_cast<int>(band) * height;
      HWY_DYNAMIC_DISPATCH(run_network_band)(bound, step, top, std::min(top + height, rows), spare);
    });
  }
}

}  // namespace reelay
#endif

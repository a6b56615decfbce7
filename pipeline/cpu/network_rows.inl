// A network's layers on one row. A pixel's channels lie side by side, and a vector holds some of them.

#include "filters/core/network/network_math.inl"

/// What a weighted sum reads: tap `k` of pixel `x` is at `first[k][x * step]`.
struct TapRows {
  const float* const* first;
  std::ptrdiff_t step;
  HWY_INLINE const float* tap(int k) const { return first[k]; }
};

/// The same where the taps are a pixel's channels.
struct ChannelTaps {
  const float* first;
  std::ptrdiff_t step;
  HWY_INLINE const float* tap(int k) const { return first + k; }
};

/// That many vectors of channels of that many pixels, all in registers.
template <int Vectors, int Pixels, class Taps>
HWY_INLINE void weigh_patch(const Weights& layer, const float* weights, const Taps& taps, int x, float* to) {
  const std::ptrdiff_t pitch = layer.pitch();
  std::array<Real, Vectors * Pixels> sums;
#pragma GCC unroll 16
  for (int i = 0; i < Vectors * Pixels; ++i) sums[i] = load_samples(weights + i % Vectors * lanes);
  for (int k = 0; k < layer.taps; ++k) {
    weights += pitch;
    const float* values = taps.tap(k) + x * taps.step;
#pragma GCC unroll 16
    for (int i = 0; i < Vectors * Pixels; ++i)
      sums[i] = mul_add(splat(values[i / Vectors * taps.step]), load_samples(weights + i % Vectors * lanes),
                        sums[i]);
  }
  const Activation activation = layer.activation;
#pragma GCC unroll 16
  for (int i = 0; i < Vectors * Pixels; ++i)
    store_samples(rectified(sums[i], activation), to + (x + i / Vectors) * pitch + i % Vectors * lanes);
}

template <int Vectors, int Pixels, class Taps>
HWY_NOINLINE void weigh_channels(const Weights layer, const float* weights, const Taps taps, int width,
                                 float* to) {
  if constexpr (Pixels > 1) {
    if (width < Pixels) return weigh_channels<Vectors, 1>(layer, weights, taps, width, to);
  }
  for (int x = 0; x < width; x += Pixels)
    weigh_patch<Vectors, Pixels>(layer, weights, taps, std::min(x, width - Pixels), to);
}

/// Without a sigmoid. `to` is none of the taps.
template <class Taps>
void weigh_row(const Weights& layer, const float* all_weights, const Taps& taps, int width, float* to) {
  for (int channel = 0; channel < layer.pitch();) {
    const float* weights = all_weights + layer.offset + channel;
    int vectors = 2;
    if constexpr (lanes < channel_group) {  // Such instruction sets have 16 registers.
      weigh_channels<2, 6>(layer, weights, taps, width, to + channel);
    } else {
      vectors = std::min(4, static_cast<int>(std::bit_floor<unsigned>((layer.pitch() - channel) / lanes)));
      if (vectors == 4) weigh_channels<4, 4>(layer, weights, taps, width, to + channel);
      if (vectors == 2) weigh_channels<2, 8>(layer, weights, taps, width, to + channel);
      if (vectors == 1) weigh_channels<1, 8>(layer, weights, taps, width, to + channel);
    }
    channel += vectors * lanes;
  }
}

inline constexpr int depthwise_pixels = 4;

/// `rows` start at the first result's footprint. They and `to` have room for a multiple of
/// `depthwise_pixels`.
template <int Side, int Stride>
HWY_NOINLINE void depthwise_row(const Weights layer, const float* all_weights, const float* const* rows,
                                int width, float* HWY_RESTRICT to) {
  const std::ptrdiff_t pitch = layer.pitch();
  for (int x = 0; x < width; x += depthwise_pixels) {
    for (int channel = 0; channel < pitch; channel += lanes) {
      const float* weights = all_weights + layer.offset + channel;
      std::array<Real, depthwise_pixels> sums;
      for (Real& sum : sums) sum = load_samples(weights);
      for (int dy = 0; dy < Side; ++dy) {
        const float* values = rows[dy] + x * Stride * pitch + channel;
#pragma GCC unroll 5
        for (int dx = 0; dx < Side; ++dx) {
          weights += pitch;
#pragma GCC unroll 4
          for (int i = 0; i < depthwise_pixels; ++i)
            sums[i] =
                mul_add(load_samples(values + (i * Stride + dx) * pitch), load_samples(weights), sums[i]);
        }
      }
#pragma GCC unroll 4
      for (int i = 0; i < depthwise_pixels; ++i) {
        if (x + i < width)
          store_samples(rectified(sums[i], layer.activation), to + (x + i) * pitch + channel);
      }
    }
  }
}

HWY_INLINE void add_floats(const float* from, std::ptrdiff_t count, float* to) {
  for (std::ptrdiff_t i = 0; i < count; i += lanes)
    store_samples(load_samples(to + i) + load_samples(from + i), to + i);
}

void pool_rows(const float* upper, const float* lower, const Tensor& pooled, float* to) {
  const std::ptrdiff_t pitch = pooled.pitch();
  for (int x = 0; x < pooled.size.width; ++x, upper += 2 * pitch, lower += 2 * pitch, to += pitch) {
    for (int c = 0; c < pitch; c += lanes) {
      store_samples(greater(greater(load_samples(upper + c), load_samples(upper + pitch + c)),
                            greater(load_samples(lower + c), load_samples(lower + pitch + c))),
                    to + c);
    }
  }
}

HWY_INLINE float* row_in(float* arena, const Tensor& tensor, int y) {
  return arena + tensor.offset + std::ptrdiff_t{y} * tensor.size.width * tensor.pitch();
}

/// Row `y` of the operand: where it is, or else in `spare`.
const float* operand_row(float* arena, const Operand& operand, int y, float* spare) {
  const Tensor& tensor = operand.tensor;
  const float* own = row_in(arena, tensor, operand.enlarged ? y / 2 : y);
  if (operand.is_plain()) return own;
  const std::ptrdiff_t pitch = tensor.pitch();
  const bool enlarged = operand.enlarged;
  const int repeat_shift = operand.addend_repeats ? 1 : 0;
  const float* second = enlarged ? row_in(arena, tensor, second_nearest(y, tensor.size.height)) : nullptr;
  const float* gate = operand.gate.exists() ? arena + operand.gate.offset : nullptr;
  const float* addend = operand.addend.exists() ? row_in(arena, operand.addend, y >> repeat_shift) : nullptr;
  const int stored_width = tensor.size.width;
  for (int x = 0, width = operand.size().width; x < width; ++x) {
    for (int c = 0; c < pitch; c += lanes) {
      const auto column = [&](int at) HWY_ATTR {
        return leaning(load_samples(own + at * pitch + c), load_samples(second + at * pitch + c));
      };
      Real value = enlarged ? leaning(column(x / 2), column(second_nearest(x, stored_width)))
                            : load_samples(own + x * pitch + c);
      if (gate != nullptr) value = value * load_samples(gate + c);
      if (addend != nullptr) value = value + load_samples(addend + (x >> repeat_shift) * pitch + c);
      store_samples(value, spare + x * pitch + c);
    }
  }
  return spare;
}

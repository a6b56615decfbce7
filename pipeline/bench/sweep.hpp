#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "filters/core/chain/chain.hpp"
#include "pipeline/backend.hpp"
#include "pipeline/bench/results.hpp"
#include "pipeline/picture_source.hpp"

namespace reelay {

/// The frames of a sweep outgrow any GPU's L2 cache, so that each really comes from memory.
inline constexpr std::size_t sweep_working_set_bytes = std::size_t{128} << 20;

struct SweepOptions {
  std::vector<Size> sizes{{640, 360}, {1920, 1080}, {3840, 2160}};
  std::optional<PixelFormat> pixels;  ///< Unset for the footage's own.
  std::optional<Chain> chain;         ///< Unset for a short chain and a long one.
  Pictures pictures;                  ///< Those that it names.
  bool with_networks = false;         ///< Without a chain, `background` and `faces` are timed too.
  std::vector<int> lanes{1, 4};
  std::vector<bool> fusion{true, false};
  std::vector<Mode> modes{Mode::graph, Mode::stream};
  int repeats = 9;
  /// In host memory, all of one format, and scaled to each size. Empty for the demo picture.
  std::vector<Frame> footage;
  /// Hears the share that is done. It may throw to end the sweep.
  std::function<void(double)> progress = [](double) {};
};

/// Times every combination on the same frames and kernels, with the modes taking turns. `gpu` may be null.
BenchResults run_sweep(const SweepOptions& options, const std::shared_ptr<Backend>& gpu,
                       const std::shared_ptr<Backend>& cpu);

}  // namespace reelay

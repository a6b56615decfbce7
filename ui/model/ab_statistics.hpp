#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/graph_outline.hpp"
#include "pipeline/stats.hpp"
#include "ui/model/drops.hpp"

namespace reelay::ui {

inline constexpr std::array both_modes{Mode::graph, Mode::stream};

template <class T>
struct PerMode {
  T graph{};
  T stream{};

  T& operator[](Mode mode) { return mode == Mode::graph ? graph : stream; }
  const T& operator[](Mode mode) const { return mode == Mode::graph ? graph : stream; }
};

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

/// A time in microseconds for each round. A round runs one block in each mode, back to back.
using Series = PerMode<std::vector<double>>;

struct Comparison {
  enum class Verdict : std::uint8_t { too_early, within_noise, graph_faster, stream_faster };

  PerMode<double> median_us;
  double speedup = 1;  ///< Stream's time over graph's: the median of the rounds' ratios.
  Verdict verdict = Verdict::too_early;
};

/// A mode is faster only if a sign test over the rounds says so at 99%, and by at least 2%.
Comparison compare(const Series& series);

/// What the A/B view has measured of one chain, frame format and set of switches.
struct AbReport {
  int rounds() const { return static_cast<int>(frame.graph.size()); }

  int frames_per_block = 0;
  std::string device;
  std::string chain;
  FrameFormat input;
  int lanes = 0;
  bool fused = false;

  Series submit;
  Series gpu;
  Series latency;
  Series latency_p99;
  Series frame;  ///< Uncapped, from pinned memory to pinned memory.
  /// Of graph mode with no upload or download, to tell the bus from the kernels.
  std::vector<double> on_device_frame;
  PerMode<std::uint64_t> digest;
  SubmitStats submits;
  GraphOutline graph;
};

/// Frames a second.
inline double uncapped_rate(const AbReport& report, Mode mode) { return 1e6 / median(report.frame[mode]); }
/// Of capturing and instantiating the graphs of all lanes.
double setup_us(const SubmitStats& submits);
/// The frames after which cheaper submits have paid for the set-up. Nothing unless they are cheaper.
std::optional<std::int64_t> payback_frames(const AbReport& report);

enum class Limit : std::uint8_t { source, decoder, display, bus, kernels, launches };

Limit uncapped_limit(const AbReport& report, Mode mode);

/// What holds back the video on the screen, from the drops of the last moments.
Limit playing_limit(const Drops& recent, Limit uncapped);

/// The summaries and every round's figures, as one JSON object.
std::string to_json(const AbReport& report);
const char* to_string(Limit limit);
const char* to_string(Comparison::Verdict verdict);

}  // namespace reelay::ui

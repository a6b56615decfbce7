#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "filters/core/chain/chain.hpp"
#include "pipeline/media/request/names.hpp"

// A ladder is several sizes of one video, each known by its height.
namespace reelay {

inline constexpr std::size_t max_rungs = 8;

/// "clip-720p.mp4" for each height, or `output` itself if there are none.
std::vector<std::string> ladder_outputs(const std::string& output, std::span<const int> heights);
std::vector<OutputName> ladder_outputs(const OutputName& output, std::span<const int> heights);

/// The tallest size gets `bitrate`, and this one less.
std::int64_t rung_bitrate(std::int64_t bitrate, int height, std::span<const int> heights);

/// What takes the chain's result to this height.
Chain rung_filters(int height);

}  // namespace reelay

#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <string>

#include <memory>
#include <vector>
#include "filters/core/picture/frame_format.hpp"
#include "filters/core/picture/slate.hpp"
#include "filters/core/picture/time_span.hpp"

namespace reelay {

struct Cues;

/// A further picture that a filter names, such as an overlay's. Its format never changes.
struct PictureFacts {
  FrameFormat format;
  bool still = false;
  std::shared_ptr<const Cues> cues;  ///< Subtitles have these instead of frames.

  bool operator==(const PictureFacts&) const = default;
};

/// All that a plan depends on beside its chain and its outputs.
struct ChainInput {
  ChainInput(const FrameFormat& frames = {}) : format(frames) {}

  FrameFormat format;
  /// Of the stream's first frame. Frames of another size or shape are fitted to it, so that a position in the
  /// chain keeps its meaning.
  std::optional<FrameFormat> first;
  TimeSpan span{0, INFINITY};                    ///< Of the whole stream.
  std::map<std::string, PictureFacts> pictures;  ///< By name. A live one is missing until its first frame.
  std::vector<Slate> slates;                     ///< One for each input, if they are known.
  /// Nobody waits for each frame, so a filter may hold some back where that gives a better result.
  bool may_look_ahead = false;

  bool operator==(const ChainInput&) const = default;
};

}  // namespace reelay

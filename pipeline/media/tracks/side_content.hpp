#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// A track of sound or subtitles, or an attached file.
struct SideTrack {
  int index = 0;     ///< Among the input's streams.
  std::string name;  ///< For messages: "sound track 2 (ac3, fra)".
  AvParameters parameters;
  AVRational time_base{};
  int disposition = 0;
  Tags tags;
};

struct Chapter {
  double start = 0;
  double end = 0;
  Tags tags;
};

/// What an input holds besides its video. Times are seconds on the frames' clock.
struct SideContent {
  std::vector<SideTrack> tracks;
  std::vector<Chapter> chapters;
  Tags file_tags;
  Tags video_tags;
  std::string timecode;  ///< Of the frame at `video_start`, or empty.
  double video_start = 0;
  std::vector<std::string> left_out;  ///< Names of what no output can take.
  double start = 0;                   ///< Of the part that is read.
  std::optional<double> duration;
};

/// `origin` is the container's time at which the frames' clock is 0.
SideContent survey_side_content(const AVFormatContext& input, const AVStream& video, double origin);

}  // namespace reelay

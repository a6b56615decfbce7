#pragma once

#include <memory>

#include <string>
#include <vector>

#include "pipeline/media/libav/libav.hpp"

namespace reelay {

using LiveInput = std::unique_ptr<AVFormatContext, FreedBy<avformat_close_input>>;

struct LiveDevice {
  std::string name;
  std::string description;
};

/// What libavdevice's input of that kind can open. Empty if it cannot tell.
std::vector<LiveDevice> list_live_inputs(const char* kind);

/// Opens one of libavdevice's inputs, such as "v4l2" or "alsa". Returns FFmpeg's error code, or 0.
int open_live_input(LiveInput& input, const char* kind, const std::string& name, const Tags& options,
                    int flags = 0);

}  // namespace reelay

#include "pipeline/media/camera/screen_input.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "filters/core/picture/frame_format.hpp"
#include "pipeline/media/libav/libav_log.hpp"

namespace reelay {
namespace {

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// For `WxH` or `WxH+X+Y`.
Tags area_options(std::string_view area) {
  const auto take = [&](char separator, int least) {
    const std::string_view word = area.substr(0, area.find(separator));
    area.remove_prefix(std::min(word.size() + 1, area.size()));
    return std::to_string(parse_integer(word, least, max_side));
  };
  const bool has_place = area.find('+') != std::string_view::npos;
  const std::string width = take('x', 1);
  Tags options{{"video_size", width + "x" + take('+', 1)}};
  if (!has_place) return options;
  options["grab_x"] = take('+', 0);
  options["grab_y"] = take('\0', 0);
  return options;
}

}  // namespace

LiveInput open_screen(const InputName& input) {
  Tags options;
  if (const std::size_t colon = input.text().find(':'); colon != std::string::npos) {
    try {
      options = area_options(std::string_view(input.text()).substr(colon + 1));
    } catch (const Error&) {
      throw Error(Fault::usage,
                  excerpt(input.text()) + " is no part of the screen; write it as screen:1280x720+0+40");
    }
  }
  // Xwayland would answer, with a black picture.
  if (!environment_value("WAYLAND_DISPLAY").empty()) {
    throw Error(Fault::input,
                "the screen cannot be read under Wayland; use an X11 session, OBS's virtual camera as "
                "/dev/videoN, or a recorder such as wf-recorder piped into -");
  }
  const std::string display = environment_value("DISPLAY");
  if (display.empty()) throw Error(Fault::input, "there is no screen to read: DISPLAY is not set");
  options["framerate"] = "100000";  // FFmpeg would sleep until a frame is due, deaf to a stop.
  LiveInput screen;
  const int result = open_live_input(screen, "x11grab", display, options);
  if (result == AVERROR_DEMUXER_NOT_FOUND) throw Error(Fault::input, "this FFmpeg was built without X11");
  if (result < 0) throw Error(Fault::input, "cannot read the screen: " + cause_of(result));
  return screen;
}

}  // namespace reelay

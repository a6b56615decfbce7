#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "pipeline/media/job/convert_job.hpp"
#include "ui/model/meter.hpp"
#include "ui/model/stream_figures.hpp"

namespace reelay::ui {

struct DesktopOptions {
  /// With no input, the demo picture plays and the window offers others. The output may be empty.
  ConvertJob job;
  BackendOptions backend;
  bool resumes = false;  ///< Without an input, it goes on as the window was left.
  bool paused = false;
  bool loop = false;
  bool fullscreen = false;
  bool ab_view = false;
  bool exit_at_end = false;
  Notify notify;  ///< Hears all that the window says.
  std::stop_token stop;
};

/// How it went, for scripts.
struct DesktopReport {
  std::string backend;
  std::string device;
  std::string renderer;
  std::string why_no_interop;  ///< Empty if interop was used.
  Settings settings;           ///< As the user left them.
  PipelineStats stats;         ///< Of the last input.
  Meter meter;
  std::int64_t draws = 0;  ///< Of the whole window.
  std::shared_ptr<const AbReport> ab;
  std::optional<StreamFigures> stream;  ///< As they last were.
  std::vector<std::string> cut_texts;
  bool failed = false;  ///< The pipeline or an output did.
};

/// Runs the desktop app until its window is closed. Call it on the main thread.
/// Throws if there is no display, or if the first input or output is unusable.
DesktopReport run_desktop(const DesktopOptions& options);

}  // namespace reelay::ui

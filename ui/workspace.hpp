#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "filters/core/chain/preset.hpp"
#include "pipeline/media/camera/video_device.hpp"
#include "ui/desktop.hpp"
#include "ui/model/edit_history.hpp"
#include "ui/model/marking.hpp"
#include "ui/model/preferences.hpp"
#include "ui/panels/file_dialog.hpp"
#include "ui/player/ab_runner.hpp"
#include "ui/player/model_download.hpp"
#include "ui/player/outputs.hpp"
#include "ui/player/scope_worker.hpp"
#include "ui/window/display.hpp"
#include "ui/window/window.hpp"

namespace reelay::ui {

/// What is shown, beyond what `Preferences` remembers.
struct ViewState {
  Viewpoint viewpoint;
  Box stage;             ///< Where the video was last drawn.
  float divider = 0.5F;  ///< Between before and after, as a share of the picture's width.
  bool welcome = false;
  bool ab = false;
  AbSubject ab_subject = AbSubject::video;
  bool keys = false;
  bool fullscreen_filters = false;
  bool mouse_active = true;     ///< Full screen hides its controls while the mouse rests.
  std::size_t cards_shown = 0;  ///< To notice a filter that was added, and scroll to it.
  std::optional<Marking> marking;
  std::optional<FileDialog> dialog;
  std::vector<PresetEntry> presets;
};

/// All that the panels show and the actions change. For the main thread alone.
class Workspace {
 public:
  using Action = std::function<void(Workspace&)>;

  Workspace(const DesktopOptions& desktop, Window& main_window, Preferences& kept, Messages& said);

  /// Panels change nothing but the view while they are drawn: they leave an action, which runs after that.
  void later(Action action) { actions_.push_back(std::move(action)); }
  /// Runs the actions that were left, and takes in what other threads have done.
  /// True if the window needs drawing again.
  bool update();
  /// Ends the input and completes the outputs.
  DesktopReport finish();

  /// Looks for cameras in the background.
  void scan_devices();
  bool shows_filters() const {
    return window.fullscreen() ? view.fullscreen_filters : preferences.show_filters;
  }
  bool has_gpu() const { return player.backend()->cuda_device().has_value(); }
  /// The CPU has no graphs, whatever the settings ask.
  Mode mode() const { return has_gpu() ? player.settings().mode : Mode::stream; }

  const DesktopOptions& options;
  Window& window;
  Preferences& preferences;
  Messages& messages;

 private:
  std::shared_ptr<Backend> backend_;

 public:
  Display display;
  Player player;
  Outputs outputs;
  ModelDownload model_download;
  EditHistory history;
  ViewState view;

  // As of the last `update`.
  TransportStatus status;
  Meter meter;
  std::optional<Scopes> scopes;
  Texture waveform;
  AbResult ab_of_video;
  AbResult ab_of_subject;
  std::vector<VideoDevice> devices;

 private:
  void input_changed();
  bool update_picture();
  bool update_scopes(bool new_picture);
  bool update_ab();
  bool update_devices();

  std::vector<Action> actions_;
  AbRunner ab_runner_;
  ScopeWorker scope_worker_;
  bool scopes_current_ = false;
  std::optional<Task<std::vector<VideoDevice>>> device_scan_;
};

}  // namespace reelay::ui

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "filters/core/chain/preset.hpp"
#include "pipeline/media/camera/video_device.hpp"
#include "ui/desktop.hpp"
#include "ui/model/clip_range.hpp"
#include "ui/model/edit_history.hpp"
#include "ui/model/marking.hpp"
#include "ui/model/preferences.hpp"
#include "ui/panels/file_dialog.hpp"
#include "ui/player/ab_runner.hpp"
#include "ui/player/cost_meter.hpp"
#include "ui/player/export_queue.hpp"
#include "ui/player/model_download.hpp"
#include "ui/player/outputs.hpp"
#include "ui/player/scope_worker.hpp"
#include "ui/sheets.hpp"
#include "ui/window/display.hpp"
#include "ui/window/window.hpp"

namespace reelay::ui {

/// What is shown, beyond what `Preferences` remembers.
struct ViewState {
  Viewpoint viewpoint;
  Box stage;             ///< Where the video was last drawn.
  float divider = 0.5F;  ///< Between before and after, as a share of the picture's width.
  bool comparing = false;
  ClipRange range;
  bool shows_stand_in = false;  ///< The demo plays, though nobody asked for it.
  bool welcome = false;
  bool ab = false;
  AbSubject ab_subject = AbSubject::video;
  bool fullscreen_filters = false;
  bool mouse_active = true;          ///< Full screen hides its controls while the mouse rests.
  std::optional<int> revealed_slot;  ///< Its card is to come into sight.
  bool types_into_revealed = false;  ///< Its first field gets the keys.
  std::optional<Marking> marking;
  Sheet sheet;
  std::optional<FileDialog> dialog;  ///< Hides the sheet.
  /// The last that came together, for the export sheet to offer again.
  std::vector<std::string> dropped_files;
  bool exports_as_given = false;  ///< With the command line's encoder, and not the chosen format.
  StreamAddress stream_address;
  bool quits = false;
  std::vector<PresetEntry> presets;
};

struct Devices {
  std::vector<VideoDevice> video;
  std::vector<SoundInput> microphones;
};

/// All that the panels show and the actions change. For the main thread alone.
class Workspace {
 public:
  using Action = std::function<void(Workspace&)>;

  Workspace(const DesktopOptions& desktop, Window& main_window, Preferences& kept, Messages& said);

  /// Panels change nothing but the view while they are drawn: they leave an action, which runs after that.
  void later(Action action) { actions_.push_back(std::move(action)); }
  bool has_actions() const { return !actions_.empty(); }
  /// Runs the actions that were left, and takes in what other threads have done.
  /// True if the window needs drawing again.
  bool update();
  /// Ends the input and completes the outputs.
  DesktopReport finish();

  /// Looks for cameras and microphones in the background.
  void scan_devices();
  std::string microphone_label(const std::string& name) const;
  /// Of the current draft, until that changes. Null while there is no picture or the chain cannot apply.
  const ChainLayout* layout();
  /// The place of the marked filter in the current draft.
  std::optional<std::size_t> marked_index() const;
  /// Whether the marked filter is shown on the picture that it gets, and not on the chain's.
  bool marks_on_before();
  /// Whether anything runs that a measurement would disturb.
  bool busy() const { return outputs.busy() || !exports.jobs().empty(); }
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
  ExportQueue exports;
  ModelDownload model_download;
  CostMeter cost_meter;
  EditHistory history{{}};
  std::string microphone;  ///< It is open while a camera or the screen plays.
  ViewState view;

  // As of the last `update`.
  TransportStatus status;
  Meter meter;
  std::optional<Scopes> scopes;
  Texture waveform;
  AbResult ab_of_video;
  AbResult ab_of_subject;
  std::vector<const ModelFile*> models_for_ab;  ///< That its subject lacks.
  Devices devices;

 private:
  void start_given_output();
  void remember_input();
  void input_changed();
  void follow_view();
  bool update_outputs();
  bool update_picture();
  bool update_scopes(bool new_picture);
  bool update_ab();
  bool update_devices();

  std::vector<Action> actions_;
  AbRunner ab_runner_;
  ScopeWorker scope_worker_;
  bool scopes_current_ = false;
  std::optional<Task<Devices>> device_scan_;
  std::optional<ChainLayout> layout_;
  std::optional<StreamFigures> last_stream_;
  Clock::time_point next_look_for_models_;
};

}  // namespace reelay::ui

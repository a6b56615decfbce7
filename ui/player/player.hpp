#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "pipeline/pipeline.hpp"
#include "ui/player/screen.hpp"
#include "ui/player/task.hpp"
#include "ui/player/transport.hpp"

namespace reelay::ui {

/// Those of the chain that are missing or damaged.
std::vector<const ModelFile*> unready_models(const Chain& chain);

/// Runs one input at a time through a pipeline to the screen. For the main thread alone.
class Player {
 public:
  Player(std::shared_ptr<Backend> backend, Settings settings, ScreenOptions screen, Messages& messages);

  /// Opens the first input, and throws if it is unusable or the chain cannot apply to it.
  /// No frame flows until `start`, so that outputs can be attached first.
  void load(const Input& input, bool paused, const std::stop_token& stop);
  void start();
  /// Opens another in the background. The running video goes on unless that works and the chain applies.
  void open(const Input& input);
  /// Call often. True when the input has changed.
  bool poll();
  /// Ends the input and waits until every sink has finished.
  void finish();

  /// Throws a usage error, and changes nothing, if the chain cannot apply to the picture. It opens the
  /// pictures that the chain names: a file at once, and a camera or URL in the background.
  /// A chain that lacks a model is taken untried, and every sink gets black until the model is there.
  void apply(Settings settings);
  /// Starts the chain if its models have come. True if `awaited_models` has changed.
  bool look_for_models();
  /// With a chain, the screen gets a second picture of each frame, which has been through that one instead.
  /// A new input or a failure ends it.
  void set_before(const std::optional<Chain>& chain);
  /// The sink gets the current picture even in a pause. It finishes when the input changes, at the latest.
  std::shared_future<void> attach(std::shared_ptr<Sink> sink);
  void detach(const Sink& sink) { pipeline_->detach(sink); }

  const std::shared_ptr<Backend>& backend() const { return backend_; }
  const Input& input() const { return input_; }
  bool opening() const { return opening_.has_value(); }
  const Settings& settings() const { return settings_; }
  /// The same, unless a model is awaited.
  Settings running_settings() const;
  const std::vector<const ModelFile*>& awaited_models() const { return awaited_models_; }
  /// The running chain and what it gets, as of the last `poll`.
  const std::optional<std::pair<Chain, ChainInput>>& planned() const { return planned_; }
  /// What the chain gives, as of the last `poll`.
  const std::optional<FrameFormat>& output_format() const { return output_format_; }
  /// What a plan for frames of that format depends on.
  ChainInput chain_input(const FrameFormat& format) const;
  Transport& transport() { return *transport_; }
  bool has_sound() const { return transport_->sound() != nullptr; }
  Screen& screen() { return *screen_; }
  /// What stopped the pipeline. The next edit or input tries again.
  const std::optional<Error>& failure() const { return failure_; }
  /// Of all inputs so far.
  Drops drops() const;
  PipelineStats stats() const { return pipeline_->stats(); }

 private:
  void try_chain_on(const Feed& feed) const;
  void reopen_subtitles();
  void run_settings();
  void build_pipeline();
  void retire_pipeline();
  void notice_failure();
  void follow_plan();
  Drops pipeline_drops() const;

  std::shared_ptr<Backend> backend_;
  Settings settings_;
  std::vector<const ModelFile*> awaited_models_;
  ScreenOptions screen_options_;
  Messages& messages_;

  Input input_;
  std::vector<Slate> slates_;
  std::shared_ptr<Transport> transport_;
  std::shared_ptr<Screen> screen_;
  std::optional<Chain> before_;
  std::shared_ptr<Sink> before_sink_;
  std::unique_ptr<Pipeline> pipeline_;
  std::vector<std::unique_ptr<Pipeline>> finishing_;  ///< Of earlier inputs, until their sinks are done.
  std::optional<Error> failure_;
  Drops earlier_drops_;
  std::optional<std::pair<Chain, ChainInput>> planned_;
  std::optional<FrameFormat> output_format_;

  Input next_input_;
  std::optional<Task<std::unique_ptr<Feed>>> opening_;
};

}  // namespace reelay::ui

#pragma once

#include <future>
#include <memory>

#include "pipeline/backend.hpp"
#include "pipeline/endpoints.hpp"
#include "pipeline/picture_source.hpp"
#include "pipeline/stats.hpp"

namespace reelay {

inline constexpr int max_lanes = 16;

/// All that can change between two frames.
struct Settings {
  Chain chain;
  Mode mode = Mode::graph;  ///< The CPU has no graphs and always runs in stream mode.
  bool fuse = true;
  int lanes = 4;              ///< Frames in flight on a GPU.
  Pictures pictures;          ///< All that the chain names, already open.
  std::vector<Slate> slates;  ///< Of the inputs.
  bool operator==(const Settings&) const = default;
};

/// Moves frames from a source through a chain to its sinks, on a source thread, an engine thread and a thread
/// per sink. Every method may be called from any thread.
class Pipeline {
 public:
  /// `notify` hears each distinct note of the plans once.
  Pipeline(std::shared_ptr<Backend> backend, std::shared_ptr<Source> source, Settings settings,
           Notify notify);
  /// Cancels, and joins all threads.
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// The sink gets every frame submitted from now on. The future is ready when the sink has finished, or
  /// holds what went wrong.
  std::shared_future<void> attach(std::shared_ptr<Sink> sink);
  /// The sink gets the frames already in flight, then finishes. Does not wait.
  void detach(const Sink& sink);

  /// Once, after attaching the first sinks.
  void start();
  /// Holds from the next frame that is submitted; none is dropped.
  /// A chain that cannot apply ends the pipeline, so an editor tries it with `output_of` first.
  void apply(Settings settings);

  /// Ends the input here: what was read is still filtered, and the sinks finish.
  void stop_reading();
  /// Ends as soon as possible. The sinks do not finish.
  void cancel();
  /// True when the pipeline has ended.
  bool wait_for(Clock::duration timeout);
  /// Waits for the end and throws the first failure, if any.
  void wait();

  PipelineStats stats() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace reelay

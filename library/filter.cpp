#include <fmt/core.h>

#include <opencv2/core.hpp>

#include <algorithm>

#include "library/mat_lanes.hpp"
#include "library/mat_planner.hpp"
#include "library/mats.hpp"
#include "library/processor.hpp"

namespace reelay {
namespace {

/// Pictures come without times, so submitted frames are taken as this far apart.
constexpr Ratio frame_period{1, 25};

/// Runs `action`, and drops `part` if that throws, since a lane that has thrown is of no further use.
void dropping_on_failure(auto& part, const auto& action) {
  try {
    action();
  } catch (...) {
    part.reset();
    throw;
  }
}

}  // namespace

/// Each way of filtering has lanes of its own, made at its first use, so that they can be mixed freely.
struct Filter::State {
  struct OnHost {
    Sequencer sequencer;
    MatLanes lanes;
    std::int64_t submitted = 0;
  };

  struct OnDevice {
    OnDevice(MatPlanner& planner, Backend& backend)
        : pool(backend.device_pool().another()),
          sequencer(planner.make_sequencer(&pool)),
          lane(backend.make_lane(false)) {}

    FramePool pool;  ///< Its own, since buffers come back while the lane still works on them.
    Sequencer sequencer;
    std::unique_ptr<Lane> lane;
    std::shared_ptr<const Plan> loaded;
  };

  State(Chain chain, const Options& given)
      : options(given), backend(open_processor(given)), planner(std::move(chain), backend, given.notify) {}

  OnHost on_host(int lanes) { return {planner.make_sequencer(), {*backend, lanes, options.threads}}; }

  void retire_video() {
    if (std::optional<cv::Mat> result = video->lanes.retire()) results.push_back(std::move(*result));
  }

  /// Begins every frame whose neighbours are there.
  void advance_video() {
    while (video->sequencer.ready()) {
      if (video->lanes.full()) retire_video();
      Work work = video->sequencer.take();
      const Shape shape = shape_of(work.plan->outputs[0]);
      video->lanes.submit(std::move(work), cv::Mat(shape.size, shape.type));
    }
  }

  Options options;
  std::shared_ptr<Backend> backend;
  MatPlanner planner;
  std::optional<OnHost> still;
  std::optional<OnHost> video;
  std::deque<cv::Mat> results;
  std::optional<OnDevice> device;
};

Filter::Filter(std::string_view chain, const Options& options)
    : state_(std::make_unique<State>(parse_chain(chain), options)) {}

Filter::~Filter() = default;
Filter::Filter(Filter&& other) noexcept = default;
Filter& Filter::operator=(Filter&& other) noexcept = default;

bool Filter::on_gpu() const { return state_->backend->cuda_device().has_value(); }

void Filter::set_chain(std::string_view chain) {
  const FrameFormat* waiting = state_->video ? state_->video->sequencer.coming_format() : nullptr;
  if (!state_->planner.set_chain(parse_chain(chain), waiting)) return;
  const auto replan = [&](auto& way) {
    if (way) way->sequencer.replan(state_->planner.pictures());
  };
  replan(state_->still);
  replan(state_->video);
  replan(state_->device);
}

Shape Filter::output_shape(Shape input) {
  return shape_of(state_->planner.plan_for(format_of(input))->outputs[0]);
}

void Filter::apply(cv::InputArray input, cv::OutputArray output) {
  const cv::Mat picture = input.getMat();  // Keeps the pixels if `output` is the same object.
  const Frame frame = frame_of(picture);
  const std::shared_ptr<const Plan> plan = state_->planner.plan_for(frame.format);
  const Shape shape = shape_of(plan->outputs[0]);
  if ((output.fixedSize() && output.size() != shape.size) ||
      (output.fixedType() && output.type() != shape.type)) {
    throw Error(Fault::usage, fmt::format("the output cannot be reallocated, and the result is {}x{} {}",
                                          shape.size.width, shape.size.height, cv::typeToString(shape.type)));
  }
  output.create(shape.size, shape.type);
  const cv::Mat result = output.getMat();
  const bool overlaps = overlap(frame, frame_of(result));

  std::optional<State::OnHost>& still = state_->still;
  dropping_on_failure(still, [&] {
    if (!still) still.emplace(state_->on_host(1));
    for (Work& work : still->sequencer.take_alone(still->lanes.import(frame, overlaps))) {
      still->lanes.submit(std::move(work), result);
      still->lanes.retire();
    }
  });
}

cv::Mat Filter::apply(cv::InputArray input) {
  cv::Mat result;
  apply(input, result);
  return result;
}

void Filter::submit(cv::InputArray frame) {
  const cv::Mat picture = frame.getMat();
  Frame next = frame_of(picture);
  const bool read_later = state_->planner.plan_for(next.format)->has_history();
  std::optional<State::OnHost>& video = state_->video;
  dropping_on_failure(video, [&] {
    if (!video) video.emplace(state_->on_host(state_->options.lanes));
    next.time = {video->submitted++, 1, frame_period};
    video->sequencer.push(video->lanes.import(next, read_later));
    state_->advance_video();
  });
}

void Filter::finish() {
  std::optional<State::OnHost>& video = state_->video;
  if (!video) return;
  dropping_on_failure(video, [&] {
    video->sequencer.end();
    state_->advance_video();
    while (!video->lanes.empty()) state_->retire_video();
    video->sequencer.clear();
    video->submitted = 0;
  });
}

bool Filter::receive(cv::Mat& result) {
  std::deque<cv::Mat>& results = state_->results;
  std::optional<State::OnHost>& video = state_->video;
  dropping_on_failure(video, [&] {
    while (results.empty() && video && video->lanes.can_retire()) state_->retire_video();
  });
  if (results.empty()) return false;
  result = std::move(results.front());
  results.pop_front();
  return true;
}

void Filter::enqueue(const DeviceImage& input, const DeviceImage& output, CUstream_st* stream) {
  const Frame from = frame_of(input);
  const Frame to = frame_of(output);
  const std::shared_ptr<const Plan> plan = state_->planner.plan_for(from.format);
  const Shape shape = shape_of(plan->outputs[0]);
  if (output.shape.size != shape.size || output.shape.type != shape.type) {
    throw Error(Fault::usage, fmt::format("the output must be {}x{} {}, as output_shape tells",
                                          shape.size.width, shape.size.height, cv::typeToString(shape.type)));
  }
  if (overlap(from, to)) throw Error(Fault::usage, "the input and the output overlap in device memory");

  std::optional<State::OnDevice>& device = state_->device;
  dropping_on_failure(device, [&] {
    if (!device) device.emplace(state_->planner, *state_->backend);
    for (Work& work : device->sequencer.take_alone(from)) {
      if (device->loaded != work.plan) {
        device->lane->wait();
        device->lane->load(work.plan);
        device->loaded = work.plan;
      }
      work.outputs = {to};
      device->lane->run_within(stream, work);
      // An overlay's frame has to outlive its upload.
      const auto uploads = [](const SegmentWork& part) { return part.upload.has_value(); };
      if (std::ranges::any_of(work.segments, uploads)) device->lane->wait();
    }
  });
}

}  // namespace reelay

#include <fmt/core.h>

#include <opencv2/core.hpp>

#include "library/mat_lanes.hpp"
#include "library/mat_planner.hpp"
#include "library/mats.hpp"
#include "library/processor.hpp"
#include "pipeline/frame_window.hpp"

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

/// The work for a picture that is its own neighbour in time.
Work work_on_still(Frame frame, const Plan& plan, Backend& backend) {
  FrameWindow window;
  window.push(std::move(frame));
  window.end();
  return window.take(plan, backend);
}

}  // namespace

/// Each way of filtering has lanes of its own, made at its first use, so that they can be mixed freely.
struct Filter::State {
  /// The frames between `submit` and `receive`.
  struct Video {
    MatLanes lanes;
    FrameWindow window;
    std::int64_t submitted = 0;
  };

  /// Begins every frame whose neighbours are there.
  void advance_video() {
    while (const FrameFormat* format = video->window.next_format()) {
      const std::shared_ptr<const Plan> plan = planner.plan_for(*format);
      if (!video->window.can_take(*plan)) return;
      if (video->lanes.full()) results.push_back(video->lanes.retire());
      const Shape shape = shape_of(plan->outputs[0]);
      video->lanes.submit(plan, video->window.take(*plan, *backend), cv::Mat(shape.size, shape.type));
    }
  }

  Options options;
  MatPlanner planner;
  std::shared_ptr<Backend> backend;

  std::optional<MatLanes> still_lane;
  std::optional<Video> video;
  std::deque<cv::Mat> results;
  std::unique_ptr<Lane> device_lane;
  std::shared_ptr<const Plan> device_plan;  ///< The one that `device_lane` has loaded.
};

Filter::Filter(std::string_view chain, const Options& options)
    : state_(new State{options, {parse_chain(chain), options.notify}, open_processor(options)}) {}
Filter::~Filter() = default;
Filter::Filter(Filter&& other) noexcept = default;
Filter& Filter::operator=(Filter&& other) noexcept = default;

bool Filter::on_gpu() const { return state_->backend->cuda_device().has_value(); }

void Filter::set_chain(std::string_view chain) {
  state_->planner.set_chain(parse_chain(chain),
                            state_->video ? state_->video->window.next_format() : nullptr);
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

  std::optional<MatLanes>& lane = state_->still_lane;
  dropping_on_failure(lane, [&] {
    if (!lane) lane.emplace(*state_->backend, 1, state_->options.threads);
    lane->submit(plan, work_on_still(lane->import(frame, overlaps), *plan, *state_->backend), result);
    lane->retire();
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
  const bool read_later = state_->planner.plan_for(next.format)->input_fields.size() > 1;
  std::optional<State::Video>& video = state_->video;
  dropping_on_failure(video, [&] {
    if (!video)
      video.emplace(State::Video{{*state_->backend, state_->options.lanes, state_->options.threads}});
    next.time = {video->submitted++, 1, frame_period};
    video->window.push(video->lanes.import(next, read_later));
    state_->advance_video();
  });
}

void Filter::finish() {
  std::optional<State::Video>& video = state_->video;
  if (!video) return;
  dropping_on_failure(video, [&] {
    video->window.end();
    state_->advance_video();
    while (!video->lanes.empty()) state_->results.push_back(video->lanes.retire());
    video->window = {};
    video->submitted = 0;
  });
}

bool Filter::receive(cv::Mat& result) {
  std::deque<cv::Mat>& results = state_->results;
  std::optional<State::Video>& video = state_->video;
  dropping_on_failure(video, [&] {
    if (results.empty() && video && video->lanes.can_retire()) results.push_back(video->lanes.retire());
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

  std::unique_ptr<Lane>& lane = state_->device_lane;
  dropping_on_failure(lane, [&] {
    if (!lane || state_->device_plan != plan) {
      if (!lane) lane = state_->backend->make_lane(false);
      lane->wait();
      lane->load(plan);
      state_->device_plan = plan;
    }
    Work work = work_on_still(from, *plan, *state_->backend);
    work.outputs = {to};
    lane->run_within(stream, work);
  });
}

}  // namespace reelay

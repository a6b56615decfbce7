#include <fmt/core.h>

#include <opencv2/core.hpp>

#include "library/calls.hpp"
#include "library/device_batches.hpp"
#include "library/image_lanes.hpp"
#include "library/mats.hpp"
#include "library/requests.hpp"

namespace reelay {
namespace {

/// Pictures come without times, so submitted frames are taken as this far apart.
constexpr Ratio frame_period{1, 25};

Shape result_of(const Plan& plan) { return shape_of(nearest_shape(plan.outputs[0])); }

}  // namespace

/// Each way of filtering has lanes of its own, made at its first use, so that they can be mixed freely.
struct Filter::State {
  struct OnHost {
    Sequencer sequencer;
    std::deque<cv::Mat> in_flight;  ///< A result for each run.
    ImageLanes lanes;
    std::int64_t submitted = 0;
  };

  State(Chain chain, const Options& given)
      : options(given),
        backend(open_processor(given)),
        planner(std::move(chain), backend, given.notify),
        device(planner, *backend) {}

  OnHost on_host(int lanes) { return {planner.make_sequencer(), {}, {*backend, lanes, options.threads}}; }

  std::shared_ptr<const Plan> plan_for(const Image& image) {
    return planner.plan_for(format_of(image.shape, row_layout_of(image)));
  }

  void apply(cv::InputArray input, cv::OutputArray output) {
    const cv::Mat picture = input.getMat();  // Keeps the pixels if `output` is the same object.
    const Image from = image_of(picture);
    const Shape shape = result_of(*plan_for(from));
    if ((output.fixedSize() && output.size() != shape.size) ||
        (output.fixedType() && output.type() != shape.type)) {
      throw Error(Fault::usage,
                  fmt::format("the output cannot be reallocated, and the result is {}x{} {}",
                              shape.size.width, shape.size.height, cv::typeToString(shape.type)));
    }
    output.create(shape.size, shape.type);
    const cv::Mat result = output.getMat();
    const Image to = image_of(result);
    dropping_on_failure(still, [&] {
      if (!still) still.emplace(on_host(1));
      for (Work& work : still->sequencer.take_alone(still->lanes.import(from, overlap(from, to))))
        still->lanes.run(std::move(work), to);
      still->lanes.finish();
    });
  }

  /// Runs an action on `video`, if there is one.
  void with_video(const auto& action) {
    if (video) guarded([&] { dropping_on_failure(video, action); });
  }

  void retire_video() {
    if (video->lanes.retire()) results.push_back(video->in_flight.front());
    video->in_flight.pop_front();
  }

  /// Begins every frame whose neighbours are there.
  void advance_video() {
    while (video->sequencer.ready()) {
      if (video->lanes.full()) retire_video();
      Work work = video->sequencer.take();
      const Shape shape = result_of(*work.plan);
      video->lanes.submit(std::move(work), image_of(video->in_flight.emplace_back(shape.size, shape.type)));
    }
  }

  Options options;
  std::shared_ptr<Backend> backend;
  ImagePlanner planner;
  std::optional<OnHost> still;
  std::optional<OnHost> video;
  std::deque<cv::Mat> results;
  DeviceBatches device;
};

Filter::Filter(std::string_view chain, const Options& options)
    : state_(guarded([&] {
        const Options own = with_callers_own(options);
        return std::make_unique<State>(chain_or_preset(chain, own.notify), own);
      })) {}

Filter::~Filter() = default;
Filter::Filter(Filter&& other) noexcept = default;
Filter& Filter::operator=(Filter&& other) noexcept = default;

bool Filter::on_gpu() const { return state_->backend->cuda_device().has_value(); }

void Filter::set_chain(std::string_view chain) {
  guarded([&] {
    const FrameFormat* waiting = state_->video ? state_->video->sequencer.coming_format() : nullptr;
    if (!state_->planner.set_chain(chain_or_preset(chain, state_->options.notify), waiting)) return;
    if (state_->still) state_->still->sequencer.replan(state_->planner.pictures());
    if (state_->video) state_->video->sequencer.replan(state_->planner.pictures());
  });
}

Shape Filter::output_shape(Shape input) {
  return guarded([&] {
    Image image = dense_image(nullptr, image_shape_of(input));
    image.order = Order::bgr;
    return result_of(*state_->plan_for(image));
  });
}

void Filter::apply(cv::InputArray input, cv::OutputArray output) {
  guarded([&] { state_->apply(input, output); });
}

cv::Mat Filter::apply(cv::InputArray input) {
  cv::Mat result;
  apply(input, result);
  return result;
}

void Filter::submit(cv::InputArray frame) {
  guarded([&] {
    const cv::Mat picture = frame.getMat();
    const Image image = image_of(picture);
    const bool read_later = state_->plan_for(image)->has_history();
    std::optional<State::OnHost>& video = state_->video;
    dropping_on_failure(video, [&] {
      if (!video) video.emplace(state_->on_host(state_->options.lanes));
      Frame next = video->lanes.import(image, read_later);
      next.time = {video->submitted++, 1, frame_period};
      video->sequencer.push(std::move(next));
      state_->advance_video();
    });
  });
}

void Filter::finish() {
  std::optional<State::OnHost>& video = state_->video;
  state_->with_video([&] {
    video->sequencer.end();
    state_->advance_video();
    while (!video->lanes.empty()) state_->retire_video();
    video->sequencer.clear();
    video->submitted = 0;
  });
}

bool Filter::receive(cv::Mat& result) {
  std::deque<cv::Mat>& results = state_->results;
  state_->with_video([&] {
    while (results.empty() && state_->video->lanes.can_retire()) state_->retire_video();
  });
  if (results.empty()) return false;
  result = std::move(results.front());
  results.pop_front();
  return true;
}

void Filter::enqueue(const DeviceImage& input, const DeviceImage& output, CUstream_st* stream) {
  guarded([&] {
    const Image from = image_of(input);
    const Image to = image_of(output);
    const Shape shape = result_of(*state_->plan_for(from));
    if (output.shape.size != shape.size || output.shape.type != shape.type) {
      throw Error(Fault::usage,
                  fmt::format("the output must be {}x{} {}, as output_shape tells", shape.size.width,
                              shape.size.height, cv::typeToString(shape.type)));
    }
    state_->device.enqueue(from, to, stream);
  });
}

}  // namespace reelay

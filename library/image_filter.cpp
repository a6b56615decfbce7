#include "library/calls.hpp"
#include "library/device_batches.hpp"
#include "library/image_lanes.hpp"
#include "library/requests.hpp"

namespace reelay {

struct ImageFilter::State {
  struct OnHost {
    Sequencer sequencer;
    ImageLanes lanes;
  };

  State(std::string_view chain, ImageOptions given)
      : options(std::move(given)),
        backend(open_processor(options)),
        planner(chain_or_preset(chain, options.notify), backend, options.notify),
        device(planner, *backend) {
    result_element(options, {});
  }

  ImageShape output_shape(const ImageShape& input) {
    check_shape(input);
    if (const FrameFormat format = format_of(input); format != offered_for) {
      offered = nearest_shape(planner.offer_for(format).format);
      offered_for = format;
    }
    return {input.count, offered.height, offered.width,
            options.channels > 0 ? options.channels : offered.channels,
            result_element(options, input.element)};
  }

  /// Says whether there is anything to do.
  bool check(const Image& input, const Image& output, bool on_device) {
    if (input.on_device != on_device || output.on_device != on_device) {
      throw Error(Fault::usage, on_device
                                    ? "enqueue takes images in device memory, and apply those on the host"
                                    : "apply takes images in host memory, and enqueue those on the device");
    }
    check_image(input);
    check_output(output, output_shape(input.shape));
    return input.shape.count > 0;
  }

  void set_ends(const Image& input, const Image& output) {
    if (planner.set_ends(ImageEnds::of(&input, output, options)) && host)
      host->sequencer.replan(planner.pictures());
  }

  void apply(const Image& input, const Image& output) {
    if (overlap(input, output)) throw Error(Fault::usage, "the input and the output overlap");
    if (!host) host.emplace(planner.make_sequencer(), ImageLanes(*backend, options.lanes, options.threads));
    auto& [sequencer, lanes] = *host;
    set_ends(lanes.as_read(input), lanes.as_written(output));
    for (int i = 0; i < input.shape.count; ++i) {
      for (Work& work : sequencer.take_alone(lanes.import(picture_of(input, i), false)))
        lanes.run(std::move(work), picture_of(output, i));
    }
    lanes.finish();
  }

  const ImageOptions options;
  const std::shared_ptr<Backend> backend;
  ImagePlanner planner;
  std::optional<FrameFormat> offered_for;
  ImageShape offered;
  std::optional<OnHost> host;
  DeviceBatches device;
};

ImageFilter::ImageFilter(std::string_view chain, const ImageOptions& options)
    : state_(guarded([&] { return std::make_unique<State>(chain, with_callers_own(options)); })) {}

ImageFilter::~ImageFilter() = default;
ImageFilter::ImageFilter(ImageFilter&& other) noexcept = default;
ImageFilter& ImageFilter::operator=(ImageFilter&& other) noexcept = default;

bool ImageFilter::on_gpu() const { return state_->backend->cuda_device().has_value(); }
bool ImageFilter::was_captured() const { return state_->device.was_captured(); }

ImageShape ImageFilter::output_shape(ImageShape input) {
  return guarded([&] { return state_->output_shape(input); });
}

void ImageFilter::apply(const Image& input, const Image& output) {
  guarded([&] {
    if (state_->check(input, output, false))
      dropping_on_failure(state_->host, [&] { state_->apply(input, output); });
  });
}

void ImageFilter::enqueue(const Image& input, const Image& output, CUstream_st* stream) {
  guarded([&] {
    if (!state_->check(input, output, true)) return;
    state_->set_ends(input, output);
    state_->device.enqueue(input, output, stream);
  });
}

}  // namespace reelay

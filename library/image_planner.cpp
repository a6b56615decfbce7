#include "library/image_planner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "pipeline/media/job/open_pictures.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay {
namespace {

ChainInput input_of(const FrameFormat& format, const Pictures& pictures) {
  ChainInput input(format);
  input.pictures = facts_of(pictures);
  return input;
}

/// Gives each component its number.
void spread(const std::vector<float>& numbers, const char* name, const Image& output,
            std::array<float, max_planes>& to) {
  const int channels = output.shape.channels;
  if (numbers.size() > 1 && std::ssize(numbers) != channels) {
    throw Error(Fault::usage, fmt::format("the {} has {} numbers, and the result has {} channel{}", name,
                                          numbers.size(), channels, channels == 1 ? "" : "s"));
  }
  for (int c = 0; c < channels && !numbers.empty(); ++c) to[c] = numbers[c % numbers.size()];
  if (output.order == Order::bgr && channels >= 3) std::swap(to[0], to[2]);
}

OutputRequest request_for(const ImageEnds& ends) {
  if (const auto* foreign = std::get_if<ForeignSamples>(&ends.layout))
    return {.extra = {writing_samples(*foreign, ends.channels, ends.normalising)}};
  return {.choose_format = [ends](const ChainOutput& offer) {
    PixelFormat pixels = array_pixels(ends.channels, ends.depth);
    pixels.packing = std::get<Packing>(ends.layout);
    if (ends.channels > 0) return array_format(offer, pixels);
    Image mat = dense_image(nullptr, nearest_shape(offer.format));
    mat.order = Order::bgr;
    return array_format(offer, format_of(mat.shape, row_layout_of(mat)).pixels);
  }};
}

}  // namespace

ImageEnds ImageEnds::of(const Image* input, const Image& output, const ImageOptions& options) {
  ImageEnds ends{.channels = output.shape.channels,
                 .depth = output.shape.element == Element::uint8 ? 8 : 16,
                 .layout = row_layout_of(output)};
  if (const RowLayout layout = input != nullptr ? row_layout_of(*input) : Packing::planar;
      const auto* foreign = std::get_if<ForeignSamples>(&layout))
    ends.input = *foreign;
  spread(options.mean, "mean", output, ends.normalising.mean);
  spread(options.deviation, "deviation", output, ends.normalising.deviation);
  return ends;
}

Element result_element(const ImageOptions& options, Element usual) {
  if (options.channels != 0 && options.channels != 1 && options.channels != 3 && options.channels != 4)
    throw Error(Fault::usage,
                fmt::format("results cannot have {} channels; use 1, 3 or 4", options.channels));
  if (options.mean.empty() && options.deviation.empty()) return options.element.value_or(usual);
  if (options.element == Element::uint8 || options.element == Element::uint16)
    throw Error(Fault::usage, "a mean or a deviation needs results of float32 or float16");
  if (!std::ranges::all_of(options.mean, [](float mean) { return std::isfinite(mean); }))
    throw Error(Fault::usage, "a mean must be a finite number");
  if (!std::ranges::all_of(options.deviation, [](float deviation) { return std::isnormal(deviation); }))
    throw Error(Fault::usage, "a deviation must be a finite number other than 0");
  return options.element.value_or(Element::float32);
}

ImageShape nearest_shape(const FrameFormat& format) {
  return {1, format.size.height, format.size.width, format.pixels.alpha ? 4 : format.pixels.components(),
          format.pixels.depth > 8 ? Element::uint16 : Element::uint8};
}

ImagePlanner::ImagePlanner(Chain chain, std::shared_ptr<Backend> backend, Notify notify,
                           const InputName& video, const std::stop_token& stop)
    : chain_(std::move(chain)),
      backend_(std::move(backend)),
      notify_(std::move(notify)),
      is_video_(!video.empty()),
      pictures_(open_pictures(chain_, backend_, {.notify = notify_, .stop = stop, .input = video})) {}

std::shared_ptr<const Plan> ImagePlanner::plan_for(const ChainInput& input) {
  if (!plan_ || plan_->input != input) replan(chain_, input);
  return plan_;
}

std::shared_ptr<const Plan> ImagePlanner::plan_for(const FrameFormat& format) {
  return plan_for(input_of(format, pictures_));
}

ChainOutput ImagePlanner::offer_for(ChainInput input) const {
  input.pictures = facts_of(pictures_);
  return output_of(steps_of(chain_), input);
}

bool ImagePlanner::set_chain(Chain chain, const FrameFormat* waiting) {
  if (chain == chain_) return false;
  Pictures pictures = open_pictures(chain, backend_, {.notify = notify_, .already_open = pictures_});
  if (waiting != nullptr) {
    replan(chain, input_of(*waiting, pictures));
  } else {
    plan_.reset();
  }
  chain_ = std::move(chain);
  pictures_ = std::move(pictures);
  return true;
}

bool ImagePlanner::set_ends(const ImageEnds& ends) {
  if (std::exchange(ends_, ends) == ends) return false;
  plan_.reset();
  return true;
}

Sequencer ImagePlanner::make_sequencer(FramePool* pool) {
  Sequencer sequencer(*backend_, [this](const ChainInput& input) { return plan_for(input); }, {.pool = pool});
  sequencer.replan(pictures_);
  return sequencer;
}

Chain ImagePlanner::steps_of(const Chain& chain) const {
  // This costs no pass. It keeps grey and YUV that the chain makes of RGB from losing codes on the way.
  Chain steps = is_video_ ? Chain{} : parse_chain("color=range=full");
  for (const Step& step : chain) {
    steps.push_back(step);
    // An image cannot say that it has been squeezed, so no later filter may undo that.
    if (step.filter->name == "resize") steps.push_back(squaring_pixels());
  }
  return steps;
}

void ImagePlanner::replan(const Chain& chain, const ChainInput& input) {
  Chain steps = steps_of(chain);
  if (ends_.input) steps.insert(steps.begin(), reading_samples(*ends_.input));
  plan_ = make_plan(steps, input, {request_for(ends_)});
  for (const std::string& note : plan_->notes) {
    if (notes_told_.insert(note).second && notify_) notify_(note);
  }
}

}  // namespace reelay

#include "reelay/video.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "library/calls.hpp"
#include "library/frames_by_number.hpp"
#include "library/frames_in_order.hpp"
#include "library/requests.hpp"

namespace reelay {
namespace {

bool is_for_videos(const JobOption& option) {
  constexpr std::array<std::string_view, 4> others{"start", "duration", "mic", "audio-tracks"};
  return option.group == JobOption::Group::reading && std::ranges::count(others, option.name) == 0;
}

VideoInput unopened_input(std::vector<std::string> inputs, std::string_view chain,
                          const VideoOptions& options, const std::stop_token& stop) {
  std::ranges::transform(inputs, inputs.begin(), anchored);  // They will be opened again.
  ConvertJob job = job_for(inputs, chain, options);
  job.reader.decoder = DecoderChoice::spare_cpu;
  set_named_options(job, options.reading, is_for_videos);
  if (job.reader.decoder == DecoderChoice::automatic) job.reader.decoder = DecoderChoice::spare_cpu;
  check_job(job);
  const std::shared_ptr<Backend> backend = open_processor(options);
  return {job, backend, options.notify, {job.settings.chain, backend, options.notify, job.input, stop}};
}

ImageShape frame_shape(const ChainOutput& offer, const FrameFormat& input, const ImageOptions& options) {
  const PixelFormat& pixels = offer.format.pixels;
  const int usual = pixels.alpha && !input.pixels.alpha                     ? 4
                    : pixels.model == Model::gray && offer.layout_requested ? 1
                                                                            : 3;
  return {1, offer.format.size.height, offer.format.size.width,
          options.channels > 0 ? options.channels : usual, result_element(options, Element::uint8)};
}

}  // namespace

struct Video::State {
  State(const std::vector<std::string>& inputs, std::string_view chain, const VideoOptions& given,
        const std::stop_token& stop)
      : options(given), input(unopened_input(inputs, chain, options, stop)) {
    OpenedSource opened = open_inputs(input.job, input.backend, options.notify, stop);
    input.facts = opened.facts;
    ChainInput& whole = input.whole = opened.facts.format;
    whole.first = whole.format;
    whole.span = opened.source->span();
    whole.slates = opened.facts.slates;
    whole.may_look_ahead = opened.source->overflow() == Overflow::block;
    const ChainOutput offer = input.planner.offer_for(whole);
    shape = frame_shape(offer, whole.format, options);
    rate = offer.rate.applied_to(opened.facts.frame_rate).value();
    input.planner.set_ends(ImageEnds::of(nullptr, dense_image(nullptr, shape), options));
    begin(std::move(opened));
  }

  bool is_numbered() const {
    return input.facts.seekable && !joins_inputs(input.planner.chain()) &&
           !input.job.input.is(InputName::Kind::standard_input);
  }

  bool may_stall() const { return !is_numbered() || input.job.input.is(InputName::Kind::url); }

  /// Whether `next` is worth a thread, so that it can be stopped. With a file it mostly decodes one frame.
  bool next_may_take_long() const { return may_stall() || 8 * rate < input.facts.frame_rate.value(); }

  void begin(OpenedSource opened) {
    in_order.emplace(input, std::move(opened),
                     may_stall() || options.threads != 1 || input.backend->cuda_device());
  }

  [[noreturn]] void throw_stopped() const {
    throw Error(Fault::runtime, "stopped while reading " + input.job.input.label());
  }

  void check_results(const Image& results, std::size_t count) const {
    ImageShape wanted = shape;
    wanted.count = static_cast<int>(count);
    check_output(results, wanted);
    if (results.on_device && !input.backend->cuda_device())
      throw Error(Fault::usage, "device memory needs a GPU, and the filters run on the CPU");
  }

  /// Gives what `fill` does, once the lanes have done all that it has given them.
  auto filling(const Image& results, const auto& fill) {
    return dropping_on_failure(lanes, [&] {
      if (!lanes) lanes.emplace(*input.backend, options.lanes, options.threads, /*packs_afterwards=*/true);
      if (input.planner.set_ends(ImageEnds::of(nullptr, lanes->as_written(results), options))) {
        if (in_order) in_order->replan();
        if (by_number) by_number->replan();
      }
      const auto filled = fill();
      lanes->finish();
      return filled;
    });
  }

  std::optional<double> next(const Image& frame, const std::stop_token& stop) {
    if (failure) std::rethrow_exception(failure);
    if (!in_order) begin(open_inputs(input.job, input.backend, options.notify, stop));
    std::optional<FrameTime> time;
    try {
      time = filling(frame, [&] { return in_order->next(*lanes, frame, stop); });
    } catch (...) {
      failure = std::current_exception();  // Going on would leave out a frame without a word.
      throw;
    }
    if (in_order->count()) counted = in_order->count();
    if (!time && stop.stop_requested()) throw_stopped();
    return time ? std::optional(time->seconds()) : std::nullopt;
  }

  bool doubts_the_list() const {
    return options.verify || input.damage.any() ||
           (by_number && counted && counted != by_number->input_frames());
  }

  void list(bool by_decoding, const std::stop_token& stop) {
    if (in_order && !in_order->has_begun()) in_order.reset();  // Spares a second decoder's memory.
    by_number.reset();
    by_number.emplace(input, by_decoding, stop);
  }

  const std::vector<double>& times() { return numbered().times(); }

  FramesByNumber& numbered() {
    if (!is_numbered()) {
      throw Error(Fault::usage,
                  fmt::format("{} can only be read in order, so its frames have no numbers",
                              joins_inputs(input.planner.chain()) ? "a grid" : input.job.input.label()));
    }
    while (!by_number || (by_number->may_be_wrong() && doubts_the_list()))
      stoppable(options.keep_waiting, [&](const std::stop_token& stop) { list(doubts_the_list(), stop); });
    return *by_number;
  }

  void check_number(std::int64_t number) {
    const std::int64_t size = std::ssize(times());
    if (number >= 0 && number < size) return;
    throw Error(Fault::usage,
                fmt::format("there is no frame {}: {} has {}", number, input.job.input.label(), size));
  }

  void read(const std::vector<std::int64_t>& numbers, const Image& frames) {
    check_results(frames, numbers.size());
    const auto attempt = [&](const std::stop_token& stop) {
      const bool done = dropping_on_failure(by_number, [&] {
        return filling(frames, [&] { return by_number->read(numbers, *lanes, frames, stop); });
      });
      if (stop.stop_requested()) throw_stopped();
      options.verify = options.verify || !done;
      return done;
    };
    do {  // NOLINT(*-avoid-do-while)
      numbered();
      for (const std::int64_t number : numbers) check_number(number);
    } while (!stoppable(options.keep_waiting, attempt));
  }

  VideoOptions options;
  VideoInput input;
  ImageShape shape;
  double rate = 0;
  std::optional<std::int64_t> counted;  ///< The input's frames, once `next` has been through them.
  std::exception_ptr failure;           ///< Of `next`, until a `rewind`.
  std::optional<FramesInOrder> in_order;
  std::optional<FramesByNumber> by_number;
  std::optional<ImageLanes> lanes;
};

Video::Video(const std::string& input, std::string_view chain, const VideoOptions& options)
    : Video(std::vector{input}, chain, options) {}

Video::Video(const std::vector<std::string>& inputs, std::string_view chain, const VideoOptions& options)
    : state_(guarded([&] {
        const VideoOptions own = with_callers_own(options);
        return stoppable(own.keep_waiting, [&](const std::stop_token& stop) {
          return std::make_unique<State>(inputs, chain, own, stop);
        });
      })) {}

Video::~Video() = default;
Video::Video(Video&& other) noexcept = default;
Video& Video::operator=(Video&& other) noexcept = default;

bool Video::on_gpu() const { return state_->input.backend->cuda_device().has_value(); }
ImageShape Video::shape() const { return state_->shape; }
double Video::rate() const { return state_->rate; }
std::string Video::damage() const { return to_string(state_->input.damage); }
bool Video::is_numbered() const { return state_->is_numbered(); }

std::optional<double> Video::next(const Image& frame) {
  return guarded([&] {
    state_->check_results(frame, 1);
    return stoppable(state_->next_may_take_long() ? state_->options.keep_waiting : KeepWaiting(),
                     [&](const std::stop_token& stop) { return state_->next(frame, stop); });
  });
}

void Video::rewind() {
  const VideoInput& input = state_->input;
  const bool opens_again = std::ranges::all_of(input_names(input.job), [&](const InputName& name) {
    std::error_code unknown;
    return !name.is(InputName::Kind::standard_input) && !std::filesystem::is_fifo(name.path(), unknown);
  });
  const bool is_under_way = state_->in_order && state_->in_order->has_begun();
  const bool goes_on = input.facts.is_live && !state_->failure && is_under_way && !state_->in_order->count();
  if (!opens_again || goes_on) return;
  if (is_under_way || state_->failure) state_->in_order.reset();
  state_->failure = nullptr;
}

std::int64_t Video::size() {
  return guarded([&] { return std::ssize(state_->times()); });
}

std::vector<double> Video::times() {
  return guarded([&] { return state_->times(); });
}

double Video::end_time() {
  return guarded([&] { return state_->numbered().end_time(); });
}

std::int64_t Video::number_at(double seconds) {
  return guarded([&] {
    if (std::isnan(seconds)) throw Error(Fault::usage, "the time is not a number");
    const std::vector<double>& times = state_->times();
    return std::max<std::int64_t>(std::ranges::upper_bound(times, seconds + typing_error) - times.begin() - 1,
                                  0);
  });
}

void Video::read(const std::vector<std::int64_t>& numbers, const Image& frames) {
  guarded([&] { state_->read(numbers, frames); });
}

}  // namespace reelay

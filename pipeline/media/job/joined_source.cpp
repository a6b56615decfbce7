#include "pipeline/media/job/joined_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <thread>

#include "base/pause.hpp"
#include "pipeline/media/job/joined_input.hpp"

namespace reelay {
namespace {

/// Long enough for a camera's next key frame.
constexpr std::chrono::seconds time_to_open(3);

ReaderOptions options_of_input(ReaderOptions options, const InputName& name, std::size_t index,
                               std::size_t count) {
  const int threads =
      options.threads > 0 ? options.threads : static_cast<int>(std::thread::hardware_concurrency());
  options.threads = ceil_div(std::max(threads, 1), static_cast<int>(count));
  options.network.reconnect = options.network.reconnect.value_or(INFINITY);
  if (index == 0) return options;
  options.keep_side_tracks = false;
  options.on_sound = {};
  options.tracks = {};
  options.camera.microphone.clear();
  // Its clock may have begun before the common one.
  if (name.is(InputName::Kind::url) || name.is_captured()) options.duration.reset();
  return options;
}

class JoinedSource final : public Source {
 public:
  JoinedSource(std::span<const InputName> names, const ReaderOptions& options,
               const std::shared_ptr<Backend>& backend, const Notify& notify, const std::stop_token& stop)
      : cut_at_(options.start + options.duration.value_or(INFINITY)) {
    for (const InputName& name : names)
      inputs_.emplace_back(name, options_of_input(options, name, inputs_.size(), names.size()), backend,
                           notify);
    open_inputs(stop);
    gather_facts();
    for (const JoinedInput& input : inputs_) {
      if (notify && input.opened() == nullptr && !input.failure())
        notify(fmt::format("{} has not answered yet; it joins when it does", input.name().label()));
    }
    if (notify && options.keep_side_tracks && inputs_[0].opened() == nullptr)
      notify("there is no sound, since the first input is away at the start");
    epoch_ = Clock::now() - from_seconds(span_.from);
    first_ = next_frame(stop);
    if (!first_) throw Error(Fault::runtime, "stopped while opening the inputs");
    facts_.format = first_->format;
  }

  const InputFacts& facts() const { return facts_; }
  std::shared_ptr<SideTracks> side_tracks() const { return side_tracks_; }
  std::int64_t dropped() const { return dropped_; }

  Damage damage() const {
    Damage all;
    for (const JoinedInput& input : inputs_) all += input.damage();
    return all;
  }

  std::optional<Frame> read(const std::stop_token& stop) override {
    if (first_) return std::exchange(first_, std::nullopt);
    if (facts_.is_live) await_beat(stop);
    return next_frame(stop);
  }

  Overflow overflow() const override { return facts_.is_live ? Overflow::drop_oldest : Overflow::block; }
  TimeSpan span() const override { return span_; }

  void seek(double seconds) override {
    const double goal = std::min(seconds, span_.to - period() / 2);
    beat_ = std::max<std::int64_t>(std::llround(std::floor((goal - span_.from) / period() + 1e-3)), 0);
    first_.reset();
    for (JoinedInput& input : inputs_) input.seek(time_of(beat_).seconds());
  }

 private:
  /// The first input's clock is the common one, so if that runs by itself it is started last.
  void open_inputs(const std::stop_token& stop) {
    const bool first_waits = inputs_[0].may_be_away() || inputs_[0].name().is_captured();
    const auto open = [&](const auto& begin, const auto& end) {
      const Clock::time_point deadline = Clock::now() + time_to_open;
      std::for_each(begin, end, [](JoinedInput& input) { input.begin_opening(); });
      std::for_each(begin, end, [&](JoinedInput& input) { input.await_opening(deadline, stop); });
    };
    const auto split = inputs_.begin() + (first_waits ? 1 : 0);
    open(split, inputs_.end());
    open(inputs_.begin(), split);
    while (std::ranges::none_of(inputs_, &JoinedInput::opened)) {
      if (stop.stop_requested()) throw Error(Fault::runtime, "stopped while opening the inputs");
      if (std::ranges::all_of(inputs_, [](const JoinedInput& input) { return bool(input.failure()); }))
        std::rethrow_exception(inputs_[0].failure());
      pause_for(std::chrono::milliseconds(50), stop);
    }
  }

  void gather_facts() {
    const OpenedSource& lead = *std::ranges::find_if(inputs_, &JoinedInput::opened)->opened();
    const bool leads_first = &lead == inputs_[0].opened();
    facts_ = lead.facts;
    facts_.slates.clear();
    facts_.has_sound = facts_.has_sound && leads_first;
    side_tracks_ = lead.side_tracks;
    span_ = lead.source->span();
    for (const JoinedInput& input : inputs_) {
      const OpenedSource* opened = input.opened();
      facts_.slates.push_back(opened != nullptr ? opened->facts.slates[0] : Slate{input.name().short_name()});
      facts_.is_live = facts_.is_live || opened == nullptr || opened->facts.is_live;
      if (opened == nullptr) continue;
      if (opened->facts.is_still) continue;
      facts_.seekable = facts_.seekable && opened->facts.seekable;
      if (std::exchange(facts_.is_still, false) ||
          opened->facts.frame_rate.value() > facts_.frame_rate.value())
        facts_.frame_rate = opened->facts.frame_rate;
      span_.to = std::max(span_.to, opened->source->span().to);
    }
    span_.to = facts_.is_live ? cut_at_ : std::min(span_.to, cut_at_);
    facts_.duration = std::isfinite(span_.to) ? std::optional(span_.to) : std::nullopt;
    facts_.frames =
        facts_.duration ? std::optional(std::llround((span_.to - span_.from) / period())) : std::nullopt;
    facts_.seekable = facts_.seekable && !facts_.is_live;
    facts_.delivery = facts_.is_live ? Delivery::pushed : Delivery::on_demand;
  }

  double period() const { return 1 / facts_.frame_rate.value(); }

  FrameTime time_of(std::int64_t beat) const {
    const Ratio rate = facts_.frame_rate;
    const int scale = ceil_div(10'000, rate.num);  // Fine enough for any start.
    const std::int64_t duration = std::int64_t{rate.den} * scale;
    return {std::llround(span_.from * rate.num * scale) + beat * duration, duration, {1, rate.num * scale}};
  }

  /// Half a frame after the first input's frames come, so that their jitter drops none.
  void await_beat(const std::stop_token& stop) {
    const double late = to_seconds(Clock::now() - epoch_) - time_of(beat_).seconds() - period() / 2;
    if (late < 0) pause_for(from_seconds(-late), stop);
    const auto missed = static_cast<std::int64_t>(std::max(late / period() - 1, 0.0));
    beat_ += missed;
    dropped_ += missed;
  }

  /// A camera's clock drifts, and its sound goes by that clock.
  void follow_clock_of(const Frame& frame) {
    constexpr int frames_to_settle = 20;
    epoch_ += (frame.trace.read - from_seconds(frame.time.seconds()) - epoch_) / frames_to_settle;
  }

  std::optional<Frame> next_frame(const std::stop_token& stop) {
    const FrameTime time = time_of(beat_++);
    if (!TimeSpan{-INFINITY, cut_at_}.holds(time.seconds())) return std::nullopt;
    // Just before the middle, so that neither rounding nor a rate of exactly half decides.
    const double seconds = time.seconds() + period() * 0.45;
    auto joined = std::make_shared<JoinedFrames>();
    std::optional<Frame> lead;
    for (JoinedInput& input : inputs_) {
      const bool is_first = &input == &inputs_.front();
      const bool is_new = input.advance_to(seconds, !facts_.is_live, stop);
      if (is_new && is_first && sound_has_own_clock()) follow_clock_of(*input.shown());
      if (!input.has_signal()) joined->without_signal |= std::uint64_t{1} << joined->inputs.size();
      joined->inputs.push_back(input.shown().value_or(Frame{}));
      if (lead || !input.shown()) continue;
      lead = input.shown();
      if (!is_new || !is_first) lead->extras.reset();  // Captions must come once.
    }
    if (!lead || stop.stop_requested() || std::ranges::all_of(inputs_, &JoinedInput::has_ended))
      return std::nullopt;
    lead->format.joined = formats_of(*joined);
    lead->joined = std::move(joined);
    lead->time = time;
    lead->sought = false;
    return lead;
  }

  bool sound_has_own_clock() const {
    return side_tracks_ && inputs_[0].opened()->source->runs_in_real_time();
  }

  std::shared_ptr<const JoinedFormats> formats_of(const JoinedFrames& frames) {
    JoinedFormats formats = formats_ ? *formats_ : JoinedFormats{{frames.inputs.size(), std::nullopt}};
    bool changed = false;
    for (std::size_t i = 0; i < frames.inputs.size(); ++i) {
      std::optional<JoinedFormats::Input>& known = formats.inputs[i];
      const FrameFormat& format = frames.inputs[i].format;
      if (!inputs_[i].shown() || (known && known->format == format)) continue;
      known = {format, known ? known->first : format};
      changed = true;
    }
    if (changed) formats_ = std::make_shared<const JoinedFormats>(std::move(formats));
    return formats_;
  }

  const double cut_at_;
  std::deque<JoinedInput> inputs_;
  InputFacts facts_;
  TimeSpan span_;
  std::shared_ptr<SideTracks> side_tracks_;
  std::shared_ptr<const JoinedFormats> formats_;
  std::optional<Frame> first_;
  std::int64_t beat_ = 0;
  Clock::time_point epoch_;  ///< When the common clock was 0.
  std::atomic<std::int64_t> dropped_ = 0;
};

}  // namespace

OpenedSource open_joined(std::span<const InputName> inputs, const ReaderOptions& options,
                         const std::shared_ptr<Backend>& backend, const Notify& notify,
                         const std::stop_token& stop) {
  const auto source = std::make_shared<JoinedSource>(inputs, options, backend, notify, stop);
  return {source, source->facts(), source->side_tracks(), [source] { return source->damage(); },
          [source] { return source->dropped(); }};
}

}  // namespace reelay

#include "library/frames_by_number.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "filters/core/passes/pass_list.hpp"

namespace reelay {
namespace {

/// Seconds: far less than lies between two frames.
constexpr double same_time = 1e-7;

/// Whether frames that are marked as interlaced would come out at another rate than the others.
bool rate_follows_fields(const VideoInput& input) {
  const auto rate_with = [&](FieldOrder fields) {
    ChainInput marked = input.whole;
    marked.format.fields = fields;
    return input.planner.offer_for(marked).rate;
  };
  return rate_with(FieldOrder::progressive) != rate_with(FieldOrder::top_first);
}

}  // namespace

FramesByNumber::FramesByNumber(VideoInput& input, bool by_decoding, const std::stop_token& stop)
    : input_(input), sequencer_(input.make_sequencer()) {
  // Only decoding tells which frames are interlaced.
  const bool deinterlaces = std::ranges::any_of(
      input.planner.chain(), [](const Step& step) { return step.filter->name == "deinterlace"; });
  source_ = number_frames(input.job.input, input.job.reader, input.backend, input.facts,
                          by_decoding || (deinterlaces && rate_follows_fields(input)), input.notify, stop);
  input.note(source_->damage());
  list_results(deinterlaces && may_be_wrong());
}

/// A rehearsal without pixels.
void FramesByNumber::list_results(bool as_interlaced) {
  const auto note_results = [&] {
    while (const std::optional<FrameTime> time = sequencer_.ready()) {
      // The first frame after a seek is timed differently, so it must not be one that counts.
      const int lead = sequencer_.plan()->has_history() ? 1 : 0;
      times_.push_back(time->seconds());
      end_time_ = time->span().to;
      first_inputs_.push_back(std::max<std::int64_t>(sequencer_.pass_over() - lead, 0));
    }
  };
  const FrameTable& table = source_->table();
  for (std::int64_t number = 0; number < input_frames(); ++number) {
    Frame frame{.format = table.format_at(number), .memory = Memory::device, .time = table.times[number]};
    if (as_interlaced) frame.format.fields = FieldOrder::top_first;
    sequencer_.push(std::move(frame));
    note_results();
  }
  sequencer_.end();
  note_results();
}

std::optional<Frame> FramesByNumber::input_frame(std::int64_t number, const std::stop_token& stop) {
  if (const auto kept = recent_.find(number); kept != recent_.end()) return kept->second;
  std::optional<Frame> frame = source_->read(number, stop);
  input_.note(source_->damage());
  if (!frame && !may_be_wrong() && !stop.stop_requested()) {
    throw Error(Fault::input, fmt::format("frame {} of {} can no longer be read: the file has changed",
                                          number, input_.job.input.label()));
  }
  if (frame) recent_[number] = *frame;
  std::erase_if(recent_, [&](const auto& kept) {
    return kept.first > number || kept.first < number - max_frames_away;
  });
  return frame;
}

/// Feeds the sequencer until that frame is its next.
bool FramesByNumber::reach(std::int64_t number, const std::stop_token& stop) {
  std::erase_if(recent_, [&](const auto& kept) { return kept.first < first_inputs_[number]; });
  for (bool ended = false; !stop.stop_requested();) {
    const std::optional<FrameTime> time = sequencer_.ready();
    if (time && time->seconds() < times_[number] - same_time) {
      sequencer_.pass_over();
    } else if (time || ended) {
      if (time && time->seconds() < times_[number] + same_time) return true;
      if (may_be_wrong()) return false;
      throw Error(Fault::runtime, fmt::format("the chain does not give frame {} again after a seek", number));
    } else if (next_input_ == input_frames()) {
      sequencer_.end();
      ended = true;
    } else if (std::optional<Frame> frame = input_frame(next_input_++, stop)) {
      sequencer_.push(std::move(*frame));
    } else {
      break;
    }
  }
  return false;
}

bool FramesByNumber::read(std::span<const std::int64_t> numbers, ImageLanes& lanes, const Image& results,
                          const std::stop_token& stop) {
  std::vector<std::size_t> places(numbers.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, {}, [&](std::size_t place) { return numbers[place]; });
  std::optional<std::int64_t> follower;
  for (const std::size_t place : places) {
    const std::int64_t number = numbers[place];
    const bool goes_on =
        number == follower && (first_inputs_[number] <= next_input_ || !sequencer_.plan()->states.empty());
    if (!goes_on) {
      sequencer_.clear();
      next_input_ = first_inputs_[number];
    }
    if (!reach(number, stop)) return false;
    make_frame(sequencer_, lanes, picture_of(results, place), stop);
    follower = number + 1;
  }
  return !stop.stop_requested();
}

}  // namespace reelay

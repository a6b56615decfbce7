#include "pipeline/sequencer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/assert.hpp"

namespace reelay {
namespace {

Frame block_in(const std::shared_ptr<std::byte>& block, std::size_t bytes, Memory memory,
               FrameTime time = {}) {
  return {
      .view = {{block.get()}}, .memory = memory, .block = {block.get(), bytes}, .owner = block, .time = time};
}

Frame new_block(FramePool& pool, std::size_t bytes, FrameTime time = {}) {
  return block_in(pool.take_buffer(bytes), bytes, pool.memory(), time);
}

Studio studio_of(Backend& backend) {
  const auto take_sheet = [&pool = backend.host_pool()](std::size_t least_bytes) {
    // Few sizes, so that the pools have them at hand.
    const std::size_t bytes = std::bit_ceil(std::max<std::size_t>(least_bytes, 1 << 14));
    return Sheet{pool.take_buffer(bytes), bytes};
  };
  return {take_sheet, backend.spare_cores()};
}

std::int64_t earliest_source(const ChainFrame& frame) {
  return frame.reads.empty() ? frame.source().number : earliest_source(*frame.reads.front());
}

}  // namespace

Sequencer::Sequencer(Backend& backend, Planner planner, Options options)
    : backend_(backend), planner_(std::move(planner)), options_(options), studio_(studio_of(backend)) {
  if (options_.pool == nullptr) options_.pool = &backend.device_pool();
  input_.span = options.span;
  input_.may_look_ahead = options.may_look_ahead;
}

void Sequencer::replan(Pictures pictures, std::vector<Slate> slates) {
  input_.slates = std::move(slates);
  pictures_ = std::move(pictures);
  plan_.reset();
}

void Sequencer::push(Frame frame) {
  if (options_.fits_to_first && !input_.first) input_.first = frame.format;
  timeline_.push(reachable(std::move(frame)));
}

void Sequencer::clear() {
  timeline_ = {};
  states_.clear();
  if (plan_) timeline_.follow(*plan_);
}

void Sequencer::make_plan(const FrameFormat& format) {
  input_.format = format;
  input_.pictures = facts_of(pictures_);
  plan_ = planner_(input_);
  timeline_.follow(*plan_);
  states_.follow(*plan_);
  shown_ = std::vector<Shown>(plan_->segments.size());
  uploads_.assign(plan_->segments.size(), false);
}

std::optional<FrameTime> Sequencer::ready() {
  const FrameFormat* format = timeline_.coming_format();
  const bool picture_has_come =
      input_.pictures.size() < pictures_.size() && input_.pictures.size() < facts_of(pictures_).size();
  if (format != nullptr && (!plan_ || picture_has_come)) make_plan(*format);
  if (!plan_) return std::nullopt;
  while (const ChainFrame::Ref& frame = timeline_.current()) {
    const ChainFrame& source = frame->source();
    if (source.pixels.format == input_.format || timeline_.is_passed_over(source)) return frame->time;
    timeline_.pass_over_those_before(source);
    make_plan(source.pixels.format);
  }
  return std::nullopt;
}

Work Sequencer::take(const std::stop_token& stop) {
  const ChainFrame::Ref goal = timeline_.current();
  REELAY_ASSERT(plan_ && goal);
  Work work{.plan = plan_};
  work.segments.resize(plan_->segments.size());
  work.values.resize(plan_->values.size());
  work.ports.resize(plan_->ports.size());
  // After a restart, the first segment reads frames that earlier runs have uploaded, and states that they
  // wrote.
  const ChainFrame& source = goal->source();
  const bool rereads =
      timeline_.take_restart() && (plan_->has_history() || !plan_->states.empty() ||
                                   (source.arrived_pinned && source.pixels.memory == Memory::device));
  work.after_all = std::exchange(unordered_writes_, false) || rereads;
  int last_added = ChainFrame::from_input;
  work.delivers = add_frame(*goal, work, last_added, stop);
  for (std::size_t i = 0; i < uploads_.size(); ++i) work.segments[i].uploads = uploads_[i];
  if (work.delivers) {
    work.time = goal->time;
    work.extras = source.pixels.extras;
    timeline_.advance();
  }
  return work;
}

std::int64_t Sequencer::pass_over() {
  const std::int64_t earliest = earliest_source(*timeline_.current());
  timeline_.advance();
  return earliest;
}

std::vector<Work> Sequencer::take_alone(Frame frame) {
  clear();
  push(std::move(frame));
  end();
  std::vector<Work> runs;
  while ((runs.empty() || !runs.back().delivers) && ready()) runs.push_back(take());
  clear();
  return runs;
}

/// Adds what it takes to make the frame, for as long as each segment comes once and in its order. Says
/// whether that was all.
bool Sequencer::add_frame(ChainFrame& frame, Work& work, int& last_added, const std::stop_token& stop) {
  if (frame.made) return true;
  for (const ChainFrame::Ref& read : frame.reads) {
    if (!add_frame(*read, work, last_added, stop)) return false;
  }
  if (frame.segment <= last_added) return false;
  last_added = frame.segment;

  SegmentWork& part = work.segments[frame.segment];
  part.runs = true;
  part.position = frame.position;
  if (frame.segment == 0) {
    uploads_[0] = frame.parent->arrived_pinned && backend_.cuda_device();
    upload(frame.parent->pixels, part);
  }
  if (plan_->history_bytes[frame.segment] > 0) frame.pixels = new_history(frame.segment);
  frame.shown = frame.segment == 0 ? frame.parent->shown : frame.time.span();
  for (const ChainFrame::Ref& read : frame.reads) frame.shown = frame.shown.joined(read->shown);
  const auto& joined = frame.source().pixels.joined;
  const FrameTimes times{frame.time.span(), frame.shown, joined ? joined->without_signal : 0};
  for (int segment = 0; segment < std::ssize(plan_->segments); ++segment) {
    const auto& picture = plan_->segments[segment].picture;
    if (picture && picture->reader == frame.segment) add_picture(segment, times, work, stop);
  }
  for (std::size_t i = 0; i < work.values.size(); ++i) {
    if (plan_->values[i].segment == frame.segment) work.values[i] = plan_->values[i].at(times);
  }
  add_ports(frame, work);
  frame.made = true;
  frame.reads.clear();
  return true;
}

/// Nothing if the picture's latest frame stays.
std::optional<Frame> Sequencer::new_picture(int segment, const FrameTimes& times,
                                            const std::stop_token& stop) {
  const Segment::OfPicture& picture = *plan_->segments[segment].picture;
  Shown& shown = shown_[segment];
  if (shown.time && picture.still) return std::nullopt;
  if (picture.make_painter) {
    if (!shown.painter) shown.painter = picture.make_painter();
    const std::optional<Sheet> sheet = shown.painter->paint(times, studio_);
    if (!sheet) return std::nullopt;
    Frame frame = block_in(sheet->memory, sheet->bytes, backend_.host_pool().memory());
    frame.format.pixels = PixelFormat::gray();
    return frame;
  }
  if (shown.time && !picture.wanted.holds(times.own.from)) return std::nullopt;
  Frame frame = pictures_.at(picture.name)->at(times.own.from, stop);
  REELAY_ASSERT(frame.format == input_.pictures.at(picture.name).format);
  return shown.time == frame.time ? std::nullopt : std::optional(std::move(frame));
}

void Sequencer::add_picture(int segment, const FrameTimes& times, Work& work, const std::stop_token& stop) {
  const std::optional<Frame> frame = new_picture(segment, times, stop);
  if (!frame) return;
  Shown& shown = shown_[segment];
  shown = {reachable(*frame), new_history(segment), frame->time, std::move(shown.painter)};
  SegmentWork& part = work.segments[segment];
  part.runs = true;
  uploads_[segment] = shown.input.memory == Memory::pinned && backend_.cuda_device();
  upload(shown.input, part);
  for (std::size_t i = 0; i < work.ports.size(); ++i) {
    const Port& port = plan_->ports[i];
    if (port.segment == segment) work.ports[i] = port.kind == Port::Kind::input ? shown.input : shown.history;
  }
  // One wait on the host spares every later run a handover.
  if (plan_->segments[segment].picture->still) unordered_writes_ = true;
}

Frame Sequencer::reachable(Frame frame) {
  if (frame.memory != Memory::pageable || !backend_.cuda_device()) return frame;
  return backend_.copy(frame, backend_.host_pool());
}

/// Has a pinned frame uploaded in this run, and replaces it by its copy.
void Sequencer::upload(Frame& frame, SegmentWork& part) {
  if (frame.memory != Memory::pinned || !backend_.cuda_device()) return;
  const std::shared_ptr<std::byte> copy = options_.pool->take_buffer(frame.block.size());
  part.upload = {frame.block, copy.get(), {frame.owner, copy}};
  frame.view = frame.view_in(copy.get());
  frame.block = {copy.get(), frame.block.size()};
  frame.memory = Memory::device;
  frame.owner = copy;
}

Frame Sequencer::new_history(int segment) {
  const std::size_t bytes = plan_->history_bytes[segment];
  return bytes == 0 ? Frame{} : new_block(*options_.pool, bytes);
}

void Sequencer::add_ports(const ChainFrame& frame, Work& work) {
  for (std::size_t i = 0; i < work.ports.size(); ++i) {
    const Port& port = plan_->ports[i];
    if (port.segment != frame.segment) continue;
    if (port.kind == Port::Kind::sighting) {
      work.ports[i] = new_block(backend_.host_pool(), sizeof(int));
    } else if (port.kind != Port::Kind::state) {
      work.ports[i] = behind(port, frame);
    } else if (port.frames == 0) {
      work.ports[i] = new_block(*options_.pool, plan_->states[port.state].bytes, frame.time);
    } else {
      work.ports[i] = states_.exchange(port.state, frame.source().take, work.ports[i - 1]);
    }
  }
}

/// What a port leads to while `frame` is being made.
const Frame& Sequencer::behind(const Port& port, const ChainFrame& frame) const {
  if (plan_->segments[port.origin].picture)
    return port.kind == Port::Kind::input ? shown_[port.origin].input : shown_[port.origin].history;
  const ChainFrame* origin = &frame;
  if (port.origin != frame.segment)
    origin = frame.reads[plan_->segments[frame.segment].before + port.frames].get();
  while (origin->segment != port.origin) origin = origin->parent.get();
  if (port.kind != Port::Kind::input) return origin->pixels;
  const Frame& input = origin->parent->pixels;
  return port.joined ? input.joined->inputs[*port.joined] : input;
}

}  // namespace reelay

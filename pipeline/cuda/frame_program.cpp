#include "pipeline/cuda/frame_program.hpp"

#include <algorithm>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "base/assert.hpp"

namespace reelay::cuda {
namespace {

template <class Value>
void assign(Value& target, const Value& value, Command& owner) {
  if (target == value) return;
  target = value;
  owner.changed = true;
}

template <class Step>
NetworkViews network_views(const BoundJob& bound) {
  NetworkViews views{reinterpret_cast<float*>(bound.outputs[Inference::arena].data)};
  if constexpr (std::is_same_v<Step, StemStep>)
    std::copy_n(bound.inputs.begin(), views.planes.size(), views.planes.begin());
  if constexpr (std::is_same_v<Step, OutputStep>) views.planes[0] = bound.output();
  return views;
}

JobViews tile_views(const TileJob& job, const BoundJob& bound) {
  PlaneView first = bound.inputs[0];
  first.step /= job.resample.planes;
  first.size.width *= job.resample.planes;
  JobViews views{
      .output = bound.output(), .inputs = {first, bound.inputs[1], bound.inputs[2]}, .opacity = bound.value};
  const auto is_like_first = [&](const DevicePlane& plane) {
    return plane.data == nullptr ||
           (plane.word == views.inputs[0].word && plane.words_end == plane.size.width);
  };
  if (std::ranges::all_of(views.inputs, is_like_first)) views.word_of_inputs = views.inputs[0].word;
  return views;
}

void set_views(Command& command, std::size_t index, const BoundJob& bound) {
  const auto& in = bound.inputs;
  std::visit(Overloaded{[&](TileLaunch& tiles) {
                          assign(tiles.views[index], tile_views(tiles.jobs[index], bound), command);
                        },
                        [&](BodyLaunch& bodies) {
                          assign(bodies.calls[index].views,
                                 {{in[0], in[1], in[2], in[3]},
                                  {bound.outputs[0], bound.outputs[1], bound.outputs[2]},
                                  bound.position,
                                  bound.value},
                                 command);
                        },
                        [&](RecolorLaunch& recolor) {
                          const auto& out = bound.outputs;
                          assign(recolor.views, {{in[0], in[1], in[2]}, {out[0], out[1], out[2]}}, command);
                        },
                        [&](RoutineLaunch& routines) {
                          assign(routines.calls.at(index).views, bound.routine_views(), command);
                        },
                        [&]<class Step>(StepLaunch<Step>& step) {
                          assign(step.views, network_views<Step>(bound), command);
                        }},
             std::get<Launch>(command.action).argument);
}

/// Whether it alone has work for a whole large GPU.
bool is_large(const PlannedLaunch& planned) {
  const Launch& launch = planned.launch;
  return std::int64_t{launch.threads} * launch.blocks.x * launch.blocks.y * launch.blocks.z >= 1 << 17;
}

}  // namespace

cudaEvent_t HandoverEvents::at(std::size_t handover) {
  while (events_.size() <= handover) events_.push_back(make_event(false));
  return events_[handover].get();
}

void FrameProgram::load(std::shared_ptr<const Plan> plan) {
  plan_ = std::move(plan);
  laid_out_for_ = {};
  launches_ = plan_launches(*plan_, shared_memory_, tables_, stream_);
  outputs_.resize(plan_->outputs.size());
  output_views_.resize(plan_->outputs.size());
}

void FrameProgram::add(Purpose purpose, decltype(Command::action) action, bool beside_the_last) {
  const int level = commands_.empty() ? 0 : commands_.back().level + (beside_the_last ? 0 : 1);
  commands_.push_back({level, std::move(action)});
  purposes_.push_back(purpose);
}

/// One after another, as are downloads, since they share one copy engine anyway.
void FrameProgram::add_uploads(const Work& work, bool of_stills) {
  for (std::size_t segment = 0; segment < work.segments.size(); ++segment) {
    const auto& picture = plan_->segments[segment].picture;
    if (!work.segments[segment].uploads || (picture && picture->still) != of_stills) continue;
    add({Purpose::Kind::upload, segment}, Transfer{});
  }
}

/// A node that is turned off still has two ends, and those of its last upload may have been freed.
Transfer FrameProgram::idle_upload() {
  if (!idle_host_byte_) idle_host_byte_ = allocate_pinned(1);
  if (!idle_device_byte_) idle_device_byte_ = allocate_device(1);
  return {idle_device_byte_.get(), idle_host_byte_.get(), 1};
}

/// While one kernel's last blocks run, those of another lane should fill the GPU. They do not in a graph with
/// a long line of large kernels, which then takes an eighth longer than a stream, unless events break that
/// line.
bool FrameProgram::needs_breaks() const {
  constexpr int longest_harmless_line = 8;
  return previous_ && std::ranges::count_if(launches_, is_large) > longest_harmless_line;
}

void FrameProgram::add_stage(std::size_t stage) {
  const auto signal = [&](bool through_stage, bool waits) {
    const std::size_t handover =
        std::ranges::find(plan_->handovers, Handover{stage, through_stage}) - plan_->handovers.begin();
    if (previous_ && handover < plan_->handovers.size())
      add({}, Signal{(waits ? previous_ : handovers_)->at(handover), waits});
  };
  // Recording only after the wait passes on what all earlier lanes have written.
  signal(false, true);
  signal(false, false);
  signal(true, true);
  bool is_first = true;
  bool has_large = false;
  for (std::size_t i = 0; i < launches_.size(); ++i) {
    if (std::cmp_not_equal(launches_[i].stage, stage)) continue;
    add({Purpose::Kind::launch, i}, launches_[i].launch, !std::exchange(is_first, false));
    has_large = has_large || is_large(launches_[i]);
  }
  signal(true, false);
  if (has_large && needs_breaks()) add({}, Signal{.event = breaks_.at(stage), .is_break = true});
}

void FrameProgram::lay_out(const Work& work) {
  commands_.clear();
  purposes_.clear();
  add_uploads(work, true);
  for (std::size_t stage = 0; stage < plan_->still_stages; ++stage) add_stage(stage);
  still_commands_ = commands_.size();
  add_uploads(work, false);
  for (std::size_t stage = plan_->still_stages; stage < plan_->stages.size(); ++stage) add_stage(stage);
  for (std::size_t i = 0; i < work.outputs.size(); ++i) {
    REELAY_ASSERT(work.outputs[i].memory != Memory::pageable);
    if (work.outputs[i].memory == Memory::pinned) add({Purpose::Kind::download, i}, Transfer{});
  }
  laid_out_for_ = Transfers(work);
}

void FrameProgram::bind_launch(const Work& work, const LaneMemory& memory, const PlannedLaunch& launch,
                               Command& command) const {
  const auto runs = [&](const Job& job) { return work.segments[plan_->segment_of(job)].runs; };
  command.rests = std::ranges::none_of(launch.jobs, runs);
  if (command.rests) return;
  for (std::size_t i = 0; i < launch.jobs.size(); ++i)
    set_views(command, i, runs(launch.jobs[i]) ? bind_job(work, memory, launch.jobs[i]) : BoundJob{});
}

FrameProgram::Commands FrameProgram::bind(const Work& work) {
  REELAY_ASSERT(work.plan == plan_);
  if (!laid_out_for_.match(work)) lay_out(work);
  for (std::size_t i = 0; i < work.outputs.size(); ++i) {
    const Frame& output = work.outputs[i];
    output_views_[i] = output.memory == Memory::pinned
                           ? output.view_in(outputs_[i].reserve(output.block.size(), stream_))
                           : output.view;
  }
  const LaneMemory memory{output_views_, scratch_.reserve(plan_->scratch_bytes, stream_)};
  for (std::size_t i = 0; i < commands_.size(); ++i) {
    Command& command = commands_[i];
    const auto [kind, index] = purposes_[i];
    if (kind == Purpose::Kind::launch) {
      bind_launch(work, memory, launches_[index], command);
    } else if (kind == Purpose::Kind::upload) {
      const std::optional<Upload>& upload = work.segments[index].upload;
      command.rests = !upload;
      assign(std::get<Transfer>(command.action),
             upload ? Transfer{upload->to, upload->from.data(), upload->from.size()} : idle_upload(),
             command);
    } else if (kind == Purpose::Kind::download) {
      const std::span<std::byte> to = work.outputs[index].block;
      command.rests = !work.delivers;
      assign(std::get<Transfer>(command.action),
             {to.data(), outputs_[index].reserve(to.size(), stream_), to.size(), cudaMemcpyDeviceToHost},
             command);
    }
  }
  return {std::span(commands_).first(still_commands_), std::span(commands_).subspan(still_commands_)};
}

}  // namespace reelay::cuda

#include "pipeline/cuda/frame_program.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace reelay::cuda {
namespace {

/// The frame's planes in a copy of its block, with the same pitches.
FrameView view_in(std::byte* block, const Frame& frame) {
  FrameView view = frame.view;
  for (int plane = 0; plane < plane_count(frame.format.pixels); ++plane)
    view.data[plane] = block + (view.data[plane] - frame.block.data());
  return view;
}

template <class Value>
void assign(Value& target, const Value& value, Command& owner) {
  if (target == value) return;
  target = value;
  owner.changed = true;
}

void set_views(Command& command, std::size_t index, const BoundJob& bound) {
  const auto& [first, second, third, fourth] = bound.inputs;
  auto& argument = std::get<Launch>(command.action).argument;
  if (auto* tiles = std::get_if<TileLaunch>(&argument)) {
    assign(tiles->views[index], {{first, second, third}, bound.output()}, command);
  } else {
    assign(std::get<BodyLaunch>(argument).calls[index].views,
           {{first, second, third, fourth},
            {bound.outputs[0], bound.outputs[1], bound.outputs[2]},
            bound.position},
           command);
  }
}

}  // namespace

void FrameProgram::load(std::shared_ptr<const Plan> plan) {
  plan_ = std::move(plan);
  laid_out_for_ = {};
  launches_ = plan_launches(*plan_, shared_limit_, tables_, stream_);
  outputs_.resize(plan_->outputs.size());
  output_views_.resize(plan_->outputs.size());
}

void FrameProgram::lay_out(const Work& work) {
  const auto needs_copy = [](const Frame& frame) {
    if (frame.memory == Memory::pageable) throw std::logic_error("a GPU lane got a pageable frame");
    return frame.memory == Memory::pinned;
  };
  commands_.clear();
  if (needs_copy(work.input)) commands_.push_back({0, Transfer{}});
  for (const PlannedLaunch& planned : launches_) commands_.push_back({1 + planned.stage, planned.launch});
  int level = 1 + static_cast<int>(plan_->stages.size());
  for (const Frame& output : work.outputs) {
    if (needs_copy(output)) commands_.push_back({level++, Transfer{}});  // They share one copy engine anyway.
  }
  laid_out_for_ = FrameMemories(work);
}

std::span<Command> FrameProgram::bind(const Work& work) {
  if (!laid_out_for_.match(work)) lay_out(work);
  const auto stage_on_device = [&](const Frame& frame, DeviceBuffer& buffer, Command& command,
                                   cudaMemcpyKind kind) {
    std::byte* host = frame.block.data();
    std::byte* device = buffer.reserve(frame.block.size(), stream_);
    const bool up = kind == cudaMemcpyHostToDevice;
    assign(std::get<Transfer>(command.action),
           {up ? device : host, up ? host : device, frame.block.size(), kind}, command);
    return view_in(device, frame);
  };

  const bool uploads = work.input.memory == Memory::pinned;
  const std::span<Command> launches = std::span(commands_).subspan(uploads ? 1 : 0, launches_.size());
  Command* download = launches.data() + launches.size();
  for (std::size_t i = 0; i < work.outputs.size(); ++i) {
    const Frame& output = work.outputs[i];
    output_views_[i] = output.memory == Memory::pinned
                           ? stage_on_device(output, outputs_[i], *download++, cudaMemcpyDeviceToHost)
                           : output.view;
  }
  work.list_inputs(inputs_);
  if (uploads) inputs_[0].view = stage_on_device(work.input, input_, commands_[0], cudaMemcpyHostToDevice);
  const PlanMemory memory{inputs_, output_views_, scratch_.reserve(plan_->scratch_bytes, stream_)};

  for (std::size_t i = 0; i < launches.size(); ++i) {
    for (std::size_t job = 0; job < launches_[i].jobs.size(); ++job)
      set_views(launches[i], job, bind_job(*plan_, memory, launches_[i].jobs[job]));
  }
  return commands_;
}

}  // namespace reelay::cuda

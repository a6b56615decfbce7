#include "tests/support/lone_network.hpp"

#include <cstring>
#include <utility>

#include "filters/core/passes/pass_list.hpp"
#include "pipeline/one_frame.hpp"
#include "pipeline/plan/staging.hpp"
#include "tests/support/pictures.hpp"

namespace reelay::test {

LoneNetwork::LoneNetwork(NetworkProgram program, Size input)
    : program_(std::make_shared<const NetworkProgram>(std::move(program))), input_(input) {
  constexpr int bytes = sizeof(float);
  Plan plan{format_of({bytes * input.width, input.height}, PixelFormat::rgb())};
  PassList passes(plan.input);
  const Picture stored = passes.stored_picture(passes.input().format);
  Inference inference{program_, {stored.planes.begin(), stored.planes.begin() + 3}};
  for (PlaneRef& plane : inference.inputs) plane.size = input;
  const PlaneRef results = passes.add_network("network", inference);
  plan.planes = passes.planes();
  for (const PlaneRef& plane : inference.inputs) plan.planes[plane.id].exact = true;
  plan.outputs = {format_of({bytes * round_up(results.size.width, channel_group), results.size.height},
                            PixelFormat::gray())};
  plan.storage.resize(plan.planes.size());
  plan.storage[results.id] = {Storage::Kind::output, Sample::f32};
  arrange_stages(plan, {{.labels = {"network"},
                         .head = inference,
                         .output = results.id,
                         .further_outputs = {results.id + Inference::arena}}});
  plan_ = std::make_shared<const Plan>(std::move(plan));
}

Frame LoneNetwork::input_frame(std::span<const float> planes) const {
  Frame frame = FramePool().take_frame(plan_->input.format);
  for (int c = 0; c < 3; ++c) {
    for (int y = 0; y < input_.height; ++y) {
      std::memcpy(frame.view.data[c] + y * frame.view.pitch[c], planes.data(), sizeof(float) * input_.width);
      planes = planes.subspan(input_.width);
    }
  }
  return frame;
}

std::vector<float> LoneNetwork::run(Backend& backend, std::span<const float> planes) const {
  const Frame frame = filter_one_frame(backend, plan_, input_frame(planes));
  std::vector<float> results;
  for (const OutputChannel& channel :
       std::span(program_->outputs().channels).first(program_->outputs().count)) {
    for (int y = channel.top; y < channel.top + channel.size().height; ++y) {
      const auto* row = reinterpret_cast<const float*>(frame.view.data[0] + y * frame.view.pitch[0]);
      results.insert(results.end(), row, row + channel.size().width);
    }
  }
  return results;
}

}  // namespace reelay::test

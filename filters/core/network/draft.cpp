#include "filters/core/network/draft.hpp"

#include <algorithm>

#include "base/first_fit.hpp"
#include "base/overloaded.hpp"

namespace reelay {
namespace {

std::vector<Tensor*> tensors_of(NetworkStep& any_step) {
  std::vector<Tensor*> tensors;
  std::visit(
      Overloaded{[&](StemStep& step) { tensors = {&step.result}; },
                 [&](BlockStep& step) {
                   tensors = {&step.input.tensor, &step.input.gate, &step.input.addend,
                              &step.residual,     &step.result,     &step.pooled};
                 },
                 [&](GateStep& step) { tensors = {&step.input.tensor, &step.input.addend, &step.result}; },
                 [&](OutputStep& step) {
                   for (OutputChannel& channel : step.channels) tensors.push_back(&channel.tensor);
                 }},
      any_step);
  std::erase_if(tensors, [](const Tensor* tensor) { return !tensor->exists(); });
  return tensors;
}

Weights packed(const WeightRows& layer, int tap_multiple, std::vector<float>& all) {
  if (layer.rows.empty()) return {};
  const Weights weights{static_cast<int>(all.size()),
                        round_up(static_cast<int>(layer.rows.size()) - 1, tap_multiple),
                        static_cast<int>(layer.rows[0].size()), layer.activation};
  all.resize(all.size() + weights.floats());
  for (int row = 0; row < std::ssize(layer.rows); ++row)
    std::ranges::copy(layer.rows[row], &all[weights.offset + row * weights.pitch()]);
  return weights;
}

void pack_weights(NetworkDraft::Step& draft, std::vector<float>& all) {
  const auto& layers = draft.layers;
  std::visit(Overloaded{[&](StemStep& step) { step.weights = packed(layers[0], 1, all); },
                        [&](BlockStep& step) {
                          step.pointwise = packed(layers[0], 4, all);
                          step.depthwise = packed(layers[1], 1, all);
                        },
                        [&](GateStep& step) {
                          step.layers = {packed(layers[0], 4, all), packed(layers[1], 4, all)};
                        },
                        [](OutputStep&) {}},
             draft.step);
}

}  // namespace

NetworkProgram laid_out(NetworkDraft draft) {
  std::vector<std::size_t> last_step(draft.tensors.size());
  for (std::size_t step = 0; step < draft.steps.size(); ++step) {
    for (const Tensor* tensor : tensors_of(draft.steps[step].step)) last_step[tensor->offset] = step;
  }
  NetworkProgram program;
  FirstFit arena;
  std::vector<Tensor> placed(draft.tensors.size());
  for (std::size_t step = 0; step < draft.steps.size(); ++step) {
    for (Tensor* tensor : tensors_of(draft.steps[step].step)) {
      Tensor& place = placed[tensor->offset];
      if (!place.exists()) {
        place = draft.tensors[tensor->offset];
        place.offset = static_cast<int>(arena.take(place.size.area() * place.pitch()));
      }
      *tensor = place;
    }
    for (std::size_t tensor = 0; tensor < placed.size(); ++tensor) {
      if (placed[tensor].exists() && last_step[tensor] == step) arena.release(placed[tensor].offset);
    }
    pack_weights(draft.steps[step], program.weights);
    program.steps.push_back(draft.steps[step].step);
  }
  program.arena_floats = static_cast<int>(arena.size());
  for (const OutputChannel& channel : std::span(program.outputs().channels).first(program.outputs().count)) {
    program.results = {std::max(program.results.width, channel.size().width),
                       channel.top + channel.size().height};
  }
  return program;
}

}  // namespace reelay

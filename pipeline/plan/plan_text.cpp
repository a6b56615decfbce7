#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/overloaded.hpp"
#include "filters/core/network/program.hpp"
#include "pipeline/plan/plan.hpp"
#include "pipeline/plan/planner.hpp"

namespace reelay {
namespace {

std::string component_name(const PixelFormat& pixels, const ComponentPlace& place) {
  constexpr std::array yuv{"Y", "Cb", "Cr"};
  constexpr std::array rgb{"R", "G", "B"};
  for (int c = 0; c < pixels.color_components(); ++c) {
    const ComponentPlace candidate = component_place(pixels, c);
    if (candidate.plane == place.plane && candidate.first == place.first) {
      return pixels.model == Model::rgb ? rgb.at(c) : yuv.at(c);
    }
  }
  return "A";
}

/// What a plane stands for.
PlaneId original_of(const Plan& plan, PlaneId id) {
  const std::optional<Plane::Recall>& recall = plan.planes[id].recalls;
  return recall ? recall->plane : id;
}

/// "picture2" for the second segment that prepares one.
std::string picture_name(const Plan& plan, int segment) {
  const auto is_picture = [](const Segment& other) { return other.picture.has_value(); };
  return fmt::format("picture{}",
                     std::ranges::count_if(std::span(plan.segments).first(segment + 1), is_picture));
}

std::string frames_away(const Port& port) {
  return port.frames == 0 ? "" : fmt::format("[{:+}]", port.frames);
}

std::string input_plane_name(const Plan& plan, const Port& port, const ComponentPlace& place) {
  const auto name_in = [&](const std::string& frame, const FrameFormat& format) {
    return fmt::format("{}{}.{}", frame, frames_away(port), component_name(format.pixels, place));
  };
  if (const auto& picture = plan.segments[port.origin].picture) {
    const std::string name = picture_name(plan, port.origin);
    return picture->make_painter ? name : name_in(name, plan.input.pictures.at(picture->name).format);
  }
  if (!port.joined || !plan.input.format.joined) return name_in("in", plan.input.format);
  return name_in(fmt::format("in{}", *port.joined + 1),
                 plan.input.format.joined->inputs.at(*port.joined).value().format);
}

std::string plane_name(const Plan& plan, PlaneId id) {
  const Storage& stored = plan.storage[id];
  if (stored.kind == Storage::Kind::scratch) return fmt::format("t{}", id);
  if (stored.kind == Storage::Kind::state) return fmt::format("s{}", id);
  if (stored.kind != Storage::Kind::output) {
    const Port& port = plan.ports[stored.frame];
    return port.kind == Port::Kind::history ? fmt::format("h{}{}", original_of(plan, id), frames_away(port))
                                            : input_plane_name(plan, port, stored.place);
  }
  const std::string number = plan.outputs.size() > 1 ? std::to_string(stored.frame + 1) : "";
  return fmt::format("out{}.{}", number, component_name(plan.outputs[stored.frame].pixels, stored.place));
}

std::string output_names(const Plan& plan, const Job& job) {
  if (std::holds_alternative<Inference>(job.head)) return plane_name(plan, job.output);
  std::string names;
  for (const PlaneId output : outputs_of(job)) names += (names.empty() ? "" : " ") + plane_name(plan, output);
  return names;
}

/// The plane after which the drawing names the box that makes `id`.
PlaneId box_of(const Plan& plan, PlaneId id) {
  id = original_of(plan, id);
  for (const Stage& stage : plan.stages) {
    for (const Job& job : stage) {
      if (std::ranges::count(job.further_outputs, id) > 0) return job.output;
    }
  }
  return id;
}

/// What the job does to each tile.
std::string job_steps(const Job& job) {
  std::string text = std::visit(
      Overloaded{[](const Resample& resample) {
                   return fmt::format("resample (windows of {}x{})", resample.x.span, resample.y.span);
                 },
                 [](const Mix& mix) -> std::string {
                   return mix.step == Point{1, 1} ? "mix" : "mix with bilinear chroma";
                 },
                 [](const Copy& copy) -> std::string {
                   if (copy.blends()) return "blend";
                   return copy.background ? "paste" : copy.input ? "load" : "fill";
                 },
                 [](const Recolor&) -> std::string { return "through RGB"; },
                 [](const Inference& inference) {
                   return fmt::format("a network of {} kernels", inference.program->steps.size());
                 },
                 [](const auto&) -> std::string { return "its own kernel"; }},
      job.head);
  for (const Convolution& convolution : job.convolutions) {
    text += fmt::format(", {} {}x{}", convolution.unsharp ? "unsharp" : "convolve",
                        2 * convolution.radius().x + 1, 2 * convolution.radius().y + 1);
  }
  return job.rescale ? text + ", rescale" : text;
}

}  // namespace

std::string describe(const Plan& plan) {
  std::string text = fmt::format("input    {}\n", to_string(plan.input.format));
  for (int segment = 0; segment < std::ssize(plan.segments); ++segment) {
    if (const auto& picture = plan.segments[segment].picture) {
      text += fmt::format("{} {}\n", picture_name(plan, segment),
                          picture->make_painter ? "drawn on the host"
                                                : to_string(plan.input.pictures.at(picture->name).format));
    }
  }
  for (std::size_t stage = 0; stage < plan.stages.size(); ++stage) {
    text += fmt::format("stage {}{}\n", stage + 1, stage < plan.still_stages ? ", once" : "");
    for (const Job& job : plan.stages[stage]) {
      std::string inputs;
      for (const PlaneRef& input : inputs_of(job.head)) inputs += plane_name(plan, input.id) + " ";
      text += fmt::format("  {}-> {} {}  {}: {}\n", inputs, output_names(plan, job),
                          to_string(plan.planes[job.output].size), label_of({&job, 1}), job_steps(job));
    }
  }
  for (const FrameFormat& output : plan.outputs) text += fmt::format("output   {}\n", to_string(output));
  text += fmt::format("scratch  {:.1f} MB for each frame in flight\n",
                      static_cast<double>(plan.scratch_bytes) / 1e6);
  if (const std::size_t bytes = std::reduce(plan.history_bytes.begin(), plan.history_bytes.end()); bytes > 0)
    text += fmt::format("history  {:.1f} MB for each frame that is kept\n", static_cast<double>(bytes) / 1e6);
  for (const std::string& note : plan.notes) text += fmt::format("note     {}\n", note);
  return text;
}

std::string to_dot(const Plan& plan) {
  std::string text = "digraph plan {\n  node [shape=box];\n";
  for (std::size_t id = 0; id < plan.storage.size(); ++id) {
    if (plan.storage[id].kind != Storage::Kind::input || plan.planes[id].recalls) continue;
    text += fmt::format("  plane{} [shape=ellipse, label=\"{}\\n{}\"];\n", id,
                        plane_name(plan, static_cast<PlaneId>(id)), to_string(plan.planes[id].size));
  }
  for (std::size_t stage = 0; stage < plan.stages.size(); ++stage) {
    text += fmt::format("  subgraph cluster_stage{0} {{\n    label=\"stage {0}\";\n", stage + 1);
    std::string edges;
    for (const Job& job : plan.stages[stage]) {
      text += fmt::format("    plane{} [label=\"{}\\n{}\\n{} {}\"];\n", job.output, label_of({&job, 1}),
                          job_steps(job), output_names(plan, job), to_string(plan.planes[job.output].size));
      for (const PlaneRef& input : inputs_of(job.head)) {
        edges += fmt::format("  plane{} -> plane{};\n", box_of(plan, input.id), job.output);
      }
    }
    text += "  }\n" + edges;
  }
  return text + "}\n";
}

}  // namespace reelay

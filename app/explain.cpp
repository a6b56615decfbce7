#include <fmt/core.h>

#include <algorithm>

#include "app/command.hpp"
#include "app/common_options.hpp"
#include "app/job_arguments.hpp"
#include "app/notices.hpp"
#include "app/reports.hpp"
#include "base/text.hpp"
#include "pipeline/bench/bench_runner.hpp"
#include "pipeline/media/job/ladder.hpp"
#include "pipeline/media/job/open_pictures.hpp"
#include "pipeline/media/job/open_source.hpp"
#include "pipeline/plan/plan.hpp"
#include "pipeline/plan/planner.hpp"

namespace reelay {
namespace {

struct Explanation {
  InputFacts input;
  std::vector<OutputFacts> outputs;  ///< None unless an output is named.
  std::vector<std::string> notices;
  Pictures pictures;
  std::shared_ptr<const Plan> plan;
};

Explanation explain_job(ConvertJob job) {
  Explanation told;
  // A picture's reader may still speak from its own thread, when nobody listens any more.
  const auto heard = std::make_shared<Notices>();
  const Notify note = [heard](const std::string& line) { heard->add(line); };
  check_job(job);
  job.reader.keep_side_tracks = !job.output.empty() && !job.output.is(OutputName::Kind::virtual_camera);
  job.reader.decoder = DecoderChoice::software;
  job.reader.threads = 1;
  const OpenedSource opened = open_inputs(job, nullptr, note);
  told.input = opened.facts;
  told.pictures = open_pictures(job.settings.chain, nullptr, {.notify = note, .input = job.input});
  ChainInput input(told.input.format);
  input.span = opened.source->span();
  input.may_look_ahead = opened.source->overflow() == Overflow::block;
  input.slates = told.input.slates;
  input.pictures = facts_of(told.pictures);
  std::vector<OutputRequest> requests(std::max<std::size_t>(job.ladder.size(), 1));
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (!job.output.empty()) requests[i].extra = filters_for_output(job.output, job.encoder);
    if (!job.ladder.empty())
      std::ranges::copy(rung_filters(job.ladder[i]), std::back_inserter(requests[i].extra));
    if (job.output.empty()) continue;
    requests[i].choose_format = [&](const ChainOutput& offer) {
      return told.outputs.emplace_back(inspect_output(job, offer, note)).format;
    };
  }
  told.plan = make_plan(job.settings.chain, input, requests, job.settings.fuse);
  told.notices = heard->all();
  std::erase_if(told.notices, [&told](const std::string& line) {
    return std::ranges::count(told.input.assumptions, line) > 0;
  });
  job.settings.pictures = told.pictures;
  if (!job.output.empty()) rehearse(job, opened);
  return told;
}

std::string explanation_text(const ConvertJob& job, const Explanation& told) {
  const InputFacts& input = told.input;
  std::string text =
      fmt::format("{}: {} in {}, {:.5g} fps{}\n", job.input.label(), input.codec, input.container,
                  input.frame_rate.value(), input.duration ? ", " + clock_text(*input.duration) : "");
  for (const std::string& line : input.assumptions) text += fmt::format("  {}\n", printable(line));
  const std::vector<std::string> names = ladder_outputs(job.output.text(), job.ladder);
  for (std::size_t i = 0; i < told.outputs.size(); ++i) {
    text +=
        fmt::format("{}: {} in {}\n", printable(names[i]), told.outputs[i].codec, told.outputs[i].container);
  }
  for (const std::string& line : told.notices) text += fmt::format("  {}\n", printable(line));
  return text + '\n' + describe(*told.plan);
}

Json explanation_json(const ConvertJob& job, const Explanation& told) {
  const Json outputs = outputs_json(job, told.outputs);
  return {{"chain", to_string(job.settings.chain)},
          {"input", input_json(job.input, told.input)},
          {"filtered", format_json(output_of(job.settings.chain, told.plan->input).format)},
          {"output", outputs.empty() ? Json() : outputs[0]},
          {"outputs", outputs},
          {"notices", told.notices},
          {"plan", describe(*told.plan)}};
}

Frame blank_frame(FramePool& pool, const FrameFormat& format) {
  Frame blank = pool.take_frame(format);
  std::ranges::fill(blank.block, std::byte{0});
  if (!format.joined) return blank;
  auto joined = std::make_shared<JoinedFrames>();
  for (const auto& input : format.joined->inputs)
    joined->inputs.push_back(input ? blank_frame(pool, input->format) : Frame{});
  blank.joined = joined;
  return blank;
}

/// Runs the plan on one blank frame, and draws the graph that the driver captured as a Graphviz cluster.
std::string captured_graph_cluster(const std::shared_ptr<Backend>& gpu, const Explanation& told) {
  const Frame blank = blank_frame(gpu->host_pool(), told.input.format);
  BenchRunner runner(gpu, told.plan, {&blank, 1}, {.lanes = 1, .pictures = told.pictures});
  runner.run(Mode::graph, 1);
  const GraphOutline nodes = runner.graph();
  std::string text = "  subgraph cluster_captured {\n    label=\"Captured CUDA graph\";\n";
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::string label = fmt::format("{}\n{}", to_string(nodes[i].kind), nodes[i].label);
    // Graphviz reads JSON's escapes for quotes and new lines.
    text += fmt::format("    captured{} [label={}];\n", i, Json(label).dump());
    for (const std::size_t before : nodes[i].after)
      text += fmt::format("    captured{} -> captured{};\n", before, i);
  }
  return text + "  }\n";
}

class ExplainCommand final : public Command {
 public:
  void declare(OptionList& options) override {
    declare_inputs(options, "A file, - for a pipe, a URL, or demo", inputs_).required = true;
    options.text("-o,--output", "OUTPUT", "Also plan for this output, which is not written", output_);
    options.flag("--dot", "Draw the plan for Graphviz; on a GPU, its graph too", dot_);
    declare_json(options, json_);
    options_.declare(options);
  }

  std::string_view examples() const override {
    return "  reelay explain holiday.mp4 -f resize=x720,sharpen=0.5\n"
           "  reelay explain take.mov -o proxy.mp4 --preset proxy\n"
           "  reelay explain demo -f blur=2,sharpen=1 --dot | dot -Tsvg > plan.svg";
  }

  int run() override {
    if (dot_ && json_) throw Error(Fault::usage, "give either --dot or --json, not both");
    const ConvertJob job = options_.job(inputs_, output_);
    if (options_.backend.choice == BackendChoice::cuda)
      open_backend(options_.backend, [](const std::string&) {});
    const Explanation told = explain_job(job);
    if (json_) {
      print_json(explanation_json(job, told));
    } else {
      print_result(dot_ ? drawing(told) : explanation_text(job, told));
    }
    return 0;
  }

 private:
  std::string drawing(const Explanation& told) const {
    std::string dot = to_dot(*told.plan);
    const std::shared_ptr<Backend> backend = open_backend(options_.backend, print_message);
    if (backend->cuda_device() && options_.given.settings.mode == Mode::graph) {
      dot.insert(dot.rfind('}'), captured_graph_cluster(backend, told));
    }
    return dot;
  }

  std::vector<std::string> inputs_;
  std::string output_;
  bool dot_ = false;
  bool json_ = false;
  JobArguments options_;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace reelay

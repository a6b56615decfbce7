#include <fmt/core.h>

#include <algorithm>

#include "app/command.hpp"
#include "app/common_options.hpp"
#include "app/job_arguments.hpp"
#include "app/json.hpp"
#include "app/signals.hpp"
#include "filters/people/models.hpp"
#include "pipeline/bench/page.hpp"
#include "pipeline/bench/sweep.hpp"
#include "pipeline/bench/tables.hpp"
#include "pipeline/media/job/open_pictures.hpp"
#include "pipeline/media/job/open_source.hpp"
#include "pipeline/media/mux/output_file.hpp"

namespace reelay {
namespace {

/// The first frames of a video, as far as they keep one format.
std::vector<Frame> read_footage(const ConvertJob& job, const std::stop_token& stop) {
  const std::size_t enough_frames = std::max<std::size_t>(32 / input_names(job).size(), 2);
  const OpenedSource opened = open_inputs(job, nullptr, print_message, stop);
  FramePool pool;
  std::vector<Frame> frames;
  while (frames.size() < enough_frames && pool.allocated_bytes() < sweep_working_set_bytes) {
    const std::optional<Frame> frame = opened.source->read(stop);
    if (!frame || frame->format != opened.facts.format) break;
    frames.push_back(pool.take_copy(*frame));
  }
  if (frames.empty()) throw Error(Fault::input, "no frame could be read from " + job.input.label());
  return frames;
}

void add_workload(Json& json, const WorkloadResult& workload) {
  const Json subject{{"size", to_string(workload.format.size)},
                     {"format", to_string(workload.format.pixels)},
                     {"chain", workload.chain}};
  const auto add = [&](const char* list, const Json& fields) {
    json[list].push_back(subject);
    json[list].back().update(fields);
  };
  const auto add_result = [&](const char* mode, const ModeRace& race, const std::optional<Timing>& timing) {
    if (!timing) return;
    add("results", {{"mode", mode},
                    {"memory", race.on_device ? "device" : "host"},
                    {"fused", race.fused},
                    {"lanes", race.lanes},
                    {"kernels", &timing == &race.copies ? 0 : race.kernels},
                    {"shared_bytes", &timing == &race.copies ? 0 : race.shared_bytes},
                    {"us_per_frame", timing->median},
                    {"quartiles_us", {timing->low, timing->high}},
                    {"submit_us", timing->submit},
                    {"digest", timing->digest ? Json(fmt::format("{:016x}", *timing->digest)) : Json()},
                    {"working_set_bytes", workload.working_set_bytes}});
  };
  for (const ModeRace& race : workload.races) {
    add_result("graph", race, race.graph);
    add_result("stream", race, race.stream);
    add_result("copies", race, race.copies);
  }
  for (const CpuRun& run : workload.cpu_runs) add_result("cpu", {.fused = run.fused}, run.timing);
  for (const GraphCost& cost : workload.graph_costs) {
    add("graph_costs", {{"fused", cost.fused},
                        {"capture_us", cost.capture_us},
                        {"instantiate_us", cost.instantiate_us},
                        {"update_us", cost.update_us},
                        {"bytes", cost.bytes}});
  }
}

Json bench_json(const BenchResults& results) {
  Json json{{"gpu", results.gpu ? Json(*results.gpu) : Json()},
            {"cpu", results.cpu},
            {"repeats", results.repeats},
            {"results", Json::array()},
            {"graph_costs", Json::array()}};
  for (const WorkloadResult& workload : results.workloads) add_workload(json, workload);
  return json;
}

PixelFormat semi_planar(int depth) { return {Model::yuv, depth, {2, 2}, false, Packing::semi_planar}; }

class BenchCommand final : public Command {
 public:
  void declare(OptionList& options) override {
    declare_inputs(options, "A video whose first frames are used (default: demo)", inputs_);
    declare_chain(options, chain_);
    options.value("--size", "WxH", "Only frames of this size", [this](const std::string& text) {
      size_ = parse_size(text);
      if (size_->area() == 0) throw Error(Fault::usage, "give both sides, as in 1920x1080");
    });
    options.choice("--format", "Frames in this pixel format, not the video's own", sweep_.pixels,
                   {{"yuv420p", PixelFormat::yuv({2, 2})},
                    {"nv12", semi_planar(8)},
                    {"yuv420p10", PixelFormat::yuv({2, 2}, 10)},
                    {"p010", semi_planar(10)},
                    {"yuyv", PixelFormat{Model::yuv, 8, {2, 1}, false, Packing::yuyv}}});
    options.integer("--repeats", "Timed blocks for each figure (default 9)", sweep_.repeats, 1, 1000);
    options.text("--report", "FILE.html", "Also write a page with plots", report_);
    options.flag("--overwrite", "Replace the page if it exists", overwrite_);
    declare_json(options, json_);
    declare_backend(options, backend_);
    options.choice("--mode", "Only this mode", sweep_.modes,
                   {{"graph", {Mode::graph}}, {"stream", {Mode::stream}}});
    options.choice("--fuse", "Only with or without fusion", sweep_.fusion,
                   {{"on", {true}}, {"off", {false}}});
    options.value("--lanes", "N", "Only this many frames in flight",
                  [this](const std::string& text) { sweep_.lanes = {parse_integer(text, 1, max_lanes)}; });
    options.value("--shared-memory", "KB", "Cut tiles as a GPU does whose multiprocessors have this much",
                  [this](const std::string& text) {
                    backend_.most_shared_memory = static_cast<std::size_t>(parse_integer(text, 64, 1024))
                                                  << 10;
                  });
  }

  std::string_view examples() const override {
    return "  reelay bench --report bench.html\n"
           "  reelay bench --size 640x360 -f blur=2,sharpen\n"
           "  reelay bench holiday.mp4 --preset proxy --json";
  }

  int run() override {
    const std::stop_token stop = stop_on_signal();
    const ConvertJob job =
        JobArguments{{.settings = {chain_}, .reader = {.decoder = DecoderChoice::software}}}.job(inputs_, "");
    check_job(job);
    const OutputName report(report_);
    if (std::ranges::any_of(input_names(job),
                            [&](const InputName& input) { return is_same_file(input, report); }))
      throw Error(Fault::usage, "the report would replace the input");
    std::optional<OutputFile> page;
    if (!report.empty()) page.emplace(report, overwrite_);
    keep_results_out_of(report);
    narrow_sweep(job, stop);

    const std::shared_ptr<Backend> chosen = open_backend(backend_, print_message);
    const bool on_gpu = chosen->cuda_device().has_value();
    const BenchResults results =
        run_sweep(sweep_, on_gpu ? chosen : nullptr,
                  on_gpu ? open_backend({BackendChoice::cpu, 0, backend_.threads}, {}) : chosen);
    show_status("");
    if (page) {
      const std::string html = to_html(results);
      page->write(std::as_bytes(std::span(html)));
      page->commit();
    }
    if (json_) {
      print_json(bench_json(results));
    } else {
      print_result(to_text(results));
    }
    if (std::ranges::all_of(results.workloads, &WorkloadResult::digests_agree)) return 0;
    print_message("runs on the GPU that should give the same pixels did not");
    return static_cast<int>(Fault::runtime);
  }

 private:
  void narrow_sweep(const ConvertJob& job, const std::stop_token& stop) {
    if (!chain_.empty()) sweep_.chain = chain_;
    sweep_.with_networks = std::ranges::all_of(model_files(), is_present);
    if (!sweep_.chain && !sweep_.with_networks)
      print_message(
          "background and faces are skipped, since their models are missing; `reelay models get` downloads "
          "them");
    sweep_.pictures =
        open_pictures(chain_, nullptr, {.notify = print_message, .stop = stop, .input = job.input});
    if (size_ && !job.input.empty() && joins_inputs(chain_))
      throw Error(Fault::usage, "--size: the inputs of a grid keep their own sizes");
    if (!job.input.empty() && (!job.input.is(InputName::Kind::demo) || joins_inputs(chain_))) {
      sweep_.footage = read_footage(job, stop);
      sweep_.sizes = {sweep_.footage[0].format.size};
    }
    if (size_) sweep_.sizes = {*size_};
    sweep_.progress = [stop](double share) {
      if (stop.stop_requested()) throw Error(Fault::runtime, "stopped");
      show_status(fmt::format("measuring: {:.0f}%", 100 * share));
    };
  }

  std::vector<std::string> inputs_;
  Chain chain_;
  std::optional<Size> size_;
  std::string report_;
  bool overwrite_ = false;
  bool json_ = false;
  BackendOptions backend_;
  SweepOptions sweep_;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace reelay

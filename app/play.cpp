#include "app/command.hpp"
#include "app/common_options.hpp"
#include "app/job_arguments.hpp"
#include "app/json.hpp"
#include "app/signals.hpp"
#include "ui/desktop.hpp"

namespace reelay {
namespace {

Json milliseconds_json(const ui::DurationHistogram& times) {
  return {{"median", times.quantile_us(0.5) / 1000}, {"p99", times.quantile_us(0.99) / 1000}};
}

Json play_json(const ui::DesktopReport& report) {
  const ui::Meter& meter = report.meter;
  const ui::Drops& drops = meter.drops();
  Json json{
      {"backend", report.backend},
      {"device", report.device},
      {"mode", to_string(report.settings.mode)},
      {"chain", to_string(report.settings.chain)},
      {"renderer", report.renderer},
      {"display", report.why_no_interop.empty() ? "interop" : "host copy"},
      {"frames", report.stats.frames},
      {"frames_shown", meter.latency().count()},
      {"draws", report.draws},
      {"cut_texts", report.cut_texts},
      {"dropped", {{"decoder", drops.decoder}, {"pipeline", drops.pipeline}, {"display", drops.display}}},
      {"latency_ms", milliseconds_json(meter.latency())},
      {"latency_with_wait_ms", milliseconds_json(meter.latency_with_wait())},
      {"graph_launches", report.stats.submits.graph_launches.count},
      {"stream_launches", report.stats.submits.stream_launches.count},
      {"captures", report.stats.submits.captures.count},
      {"submit_us", Json::object()},
      {"ab", report.ab ? Json::parse(to_json(*report.ab)) : Json()}};
  for (const Mode mode : ui::both_modes)
    if (meter.submit(mode).count() > 0)
      json["submit_us"][to_string(mode)] = meter.submit(mode).quantile_us(0.5);
  if (const auto& stream = report.stream) {
    json["stream"] = {{"seconds", stream->seconds},
                      {"bits_per_second", stream->bits_per_second},
                      {"dropped", stream->dropped},
                      {"reconnections", stream->reconnections}};
  }
  if (!report.why_no_interop.empty()) json["why_no_interop"] = report.why_no_interop;
  return json;
}

class PlayCommand final : public Command {
 public:
  explicit PlayCommand(bool is_plain) : is_plain_(is_plain) {}

  void declare(OptionList& options) override {
    declare_inputs(options, "A file, /dev/videoN, screen, a URL, demo or -", inputs_);
    options.text("-o,--output", "OUTPUT", "A virtual camera, a file to record to, or a URL to send to",
                 output_);
    options.flag("--ab", "Begin in the view of graph against stream mode", desktop_.ab_view);
    options.flag("--paused", "Begin paused, on the first frame", desktop_.paused);
    options.flag("--loop", "Begin again at the end", desktop_.loop);
    options.flag("--fullscreen", "Fill the screen", desktop_.fullscreen);
    options.flag("--exit-at-end", "Close the window at the end of the input", desktop_.exit_at_end);
    options.flag("--json", "On closing, print frames, drops and latency as one JSON object", json_);
    declare_chain(options, options_.given.settings.chain, MissingModels::allow);
    options_.declare_all_but_chain(options);
  }

  std::string_view examples() const override {
    return "  reelay play holiday.mp4 -f sharpen=0.8\n"
           "  reelay play /dev/video0 --camera-mode 1920x1080@60 -o /dev/video10\n"
           "  reelay play demo --ab";
  }

  int run() override {
    desktop_.job = options_.job(inputs_, output_);
    desktop_.resumes = is_plain_ && inputs_.empty() && output_.empty();
    // The window offers to download a model, but a script would get a black video.
    if (!output_.empty() || desktop_.exit_at_end) check_filter_files(desktop_.job.settings.chain);
    if (!desktop_.job.further_inputs.empty()) check_job(desktop_.job);
    keep_results_out_of(desktop_.job.output);
    if (!desktop_.job.ladder.empty()) throw Error(Fault::usage, "--ladder is for 'reelay convert'");
    if (desktop_.job.encoder.sequence) throw Error(Fault::usage, "--sequence is for 'reelay convert'");
    // The window would wait for ever for a stream that has ended.
    NetworkOptions& network = desktop_.job.reader.network;
    if (desktop_.exit_at_end) network.reconnect = network.reconnect_seconds();
    desktop_.backend = options_.backend;
    desktop_.notify = print_message;
    desktop_.stop = stop_on_signal();
    const ui::DesktopReport report = ui::run_desktop(desktop_);
    if (json_) print_json(play_json(report));
    if (caught_signal() != 0) return signal_status(caught_signal());
    return report.failed ? static_cast<int>(Fault::runtime) : 0;
  }

 private:
  bool is_plain_;
  std::vector<std::string> inputs_;
  std::string output_;
  bool json_ = false;
  JobArguments options_;
  ui::DesktopOptions desktop_;
};

}  // namespace

std::unique_ptr<Command> make_play_command() { return std::make_unique<PlayCommand>(false); }
std::unique_ptr<Command> make_plain_command() { return std::make_unique<PlayCommand>(true); }

}  // namespace reelay

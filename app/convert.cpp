#include <fmt/core.h>

#include "app/command.hpp"
#include "app/common_options.hpp"
#include "app/job_arguments.hpp"
#include "app/notices.hpp"
#include "app/progress.hpp"
#include "app/reports.hpp"
#include "app/signals.hpp"

namespace reelay {
namespace {

std::string frames_and_rate(std::int64_t frames, Clock::duration elapsed) {
  const double rate = static_cast<double>(frames) / to_seconds(elapsed);
  if (frames == 1) return "1 frame";
  return fmt::format("{} frames at {:.{}f} fps", frames, rate, rate < 10 ? 1 : 0);
}

Progress progress_of(const ConvertProgress& progress) {
  return {frames_and_rate(progress.frames, progress.elapsed),
          {{"frames", progress.frames}},
          progress.fraction,
          progress.elapsed};
}

void print_summary(const ConvertJob& job, const ConvertReport& report) {
  const std::vector<OutputName> names = output_names(job);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const OutputFacts& output = report.outputs[i];
    print_message(fmt::format("{} {}: {} {}, {}, {}", output.losses ? "sent to" : "wrote", names[i].label(),
                              to_string(output.format.size), to_string(output.format.pixels), output.codec,
                              frames_and_rate(report.frames, report.elapsed)));
    if (output.losses && output.losses->frames > 0) {
      print_message(fmt::format("{} of those frames were dropped, while the server was slow or away",
                                output.losses->frames));
    }
  }
  if (report.dropped > 0) {
    const bool is_camera = job.input.is(InputName::Kind::camera);
    print_message(
        fmt::format("{} of the {}'s frames were dropped; a faster --speed or a smaller {} may keep up",
                    report.dropped, is_camera ? "camera" : "input", is_camera ? "--camera-mode" : "picture"));
  }
  if (report.damage.any()) print_message("the input is damaged: " + to_string(report.damage));
}

class ConvertCommand final : public Command {
 public:
  void declare(OptionList& options) override {
    declare_inputs(options, "A file, /dev/videoN, screen, a URL, demo or -", inputs_).required = true;
    options
        .value("-o,--output", "OUTPUT",
               "A file, URL, virtual camera, or - for y4m; may be repeated (required)",
               [this](const std::string& text) { outputs_.push_back(parse_text(text)); })
        .repeatable = true;
    declare_json(options, json_);
    progress_.declare(options);
    options_.declare(options);
  }

  std::string_view examples() const override {
    return "  reelay convert holiday.mp4 -o small.mp4 -f resize=x720,sharpen=0.5\n"
           "  reelay convert talk.mkv -o clip.mp4 --start 12:30 --duration 45 --crf 20\n"
           "  reelay convert take.mov -o proxy.mov --preset proxy \\\n"
           "      --codec prores_ks --encoder-option profile=proxy --audio-codec pcm_s16le\n"
           "  reelay convert rtsp://camera/main -o rtmp://server/live/KEY -o copy.mp4\n"
           "  reelay convert demo -o - -f blur=3 | mpv -";
  }

  int run() override {
    if (outputs_.empty()) throw Error(Fault::usage, "--output: it is required");
    ConvertJob job = options_.job(inputs_, outputs_.front());
    job.further_outputs = std::vector<OutputName>(outputs_.begin() + 1, outputs_.end());
    for (const OutputName& output : output_names(job)) keep_results_out_of(output);
    check_output(job);

    const ConvertHooks hooks{.notify = [this](const std::string& line) { notices_.add(line); },
                             .progress = [this](const ConvertProgress& progress) { show(progress); },
                             .interrupt = stop_on_signal()};
    const std::shared_ptr<Backend> backend = open_backend(options_.backend, hooks.notify);
    const ConvertReport report = convert(job, backend, hooks);
    if (report.cancelled) throw Error(Fault::runtime, "cancelled");

    progress_.finish(progress_of({report.frames, 1, report.elapsed}));
    notices_.print_new();
    print_summary(job, report);
    int status = report.damage.any() ? damaged_input_status : 0;
    if (report.is_live && caught_signal() != 0) status = signal_status(caught_signal());
    if (json_) {
      Json json = conversion_json(job, *backend, report, status);
      json["notices"] = notices_.all();
      print_json(json);
    }
    return status;
  }

 private:
  void show(const ConvertProgress& progress) {
    if (progress.frames > 0) notices_.print_new();
    if (progress.frames > 0 || progress_.is_json()) progress_.show(progress_of(progress));
  }

  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
  bool json_ = false;
  JobArguments options_;
  Notices notices_;
  ProgressDisplay progress_;
};

}  // namespace

std::unique_ptr<Command> make_convert_command() { return std::make_unique<ConvertCommand>(); }

}  // namespace reelay

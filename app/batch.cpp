#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "app/batch_report.hpp"
#include "app/command.hpp"
#include "app/common_options.hpp"
#include "app/console.hpp"
#include "app/job_arguments.hpp"
#include "app/signals.hpp"
#include "base/text.hpp"
#include "batch/crew.hpp"
#include "batch/input_list.hpp"
#include "batch/slurm.hpp"
#include "batch/worker_process.hpp"
#include "pipeline/media/job/open_pictures.hpp"

namespace reelay {
namespace {

using Words = std::vector<std::string>;

constexpr int most_shards = 1'000'000;
constexpr int every_device = -1;
/// Stays this very program, even when an upgrade has replaced its file.
constexpr const char* own_program = "/proc/self/exe";

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) throw Error(Fault::usage, excerpt(text) + " is not I/N, as in 0/4");
  const int count = parse_integer(text.substr(slash + 1), 1, most_shards);
  return {parse_integer(text.substr(0, slash), 0, count - 1), count};
}

class BatchCommand final : public Command {
 public:
  BatchCommand() { job_options_.backend.device = every_device; }

  void declare(OptionList& options) override {
    const auto add_input = [this](const std::string& name) {
      if (name.empty()) throw Error(Fault::usage, "a name is empty");
      named_.push_back(name);
    };
    options.value("INPUT", "INPUT", "Files, and folders to search", add_input).repeatable = true;
    options
        .value("--list", "FILE", "More inputs, one a line; - is a pipe",
               [this](const std::string& path) {
                 has_list_ = true;
                 std::ranges::move(read_input_list(path), std::back_inserter(slurm_.listed_inputs));
               })
        .repeatable = true;
    options.flag("--dry-run", "Show what would happen, and write nothing", dry_run_);
    declare_json(options, json_);
    progress_.declare(options);
    declare_chain(options, job_options_.given.settings.chain);
    options.copy_typed_to(&batch_words_);
    declare_batch(options);
    options.copy_typed_to(&job_words_);
    job_options_.declare_all_but_chain(options);
    options.copy_typed_to(nullptr);
    declare_cluster(options);
  }

  std::string_view examples() const override {
    return "  reelay batch footage/ -o proxies/ --preset proxy\n"
           "  reelay batch --list todo.txt -o web/ --ladder 1080,720,360 --crf 22 --dry-run\n"
           "  reelay batch footage/ -o proxies/ --preset proxy --slurm 8 --partition gpu --gpus 1";
  }

  int run() override {
    const ConvertJob job = checked_job();
    open_pictures(job.settings.chain, nullptr,
                  {});  // So that a bad one is not taken for a fault of every file.
    sources_.inputs = named_;
    std::ranges::copy(slurm_.listed_inputs, std::back_inserter(sources_.inputs));
    sources_.container = job.encoder.container;
    sources_.ladder = job.ladder;
    const Ledger ledger({sources_.output_folder, settings_text(job), job.ladder, job.encoder.overwrite,
                         retry_failed_, dry_run_});
    BatchReport report{.sources = sources_, .plan = plan_batch(sources_), .dry_run = dry_run_};

    BatchProgress latest{.fraction = 1};
    const auto show = [&](const BatchProgress& progress) {
      progress_.show(batch_progress(latest = progress));
    };
    const BatchHooks hooks{.progress = show, .cancel = stop_on_signal(), .notify = print_message};
    if (!dry_run_) ledger.sweep(sources_.shard);
    report.outcomes = review_batch(report.plan, ledger, hooks.cancel);
    const bool has_work = std::ranges::count(report.outcomes, FileState::pending, &Outcome::state) > 0;
    if (has_work && !dry_run_ && !hooks.cancel.stop_requested()) {
      if (slurm_.shards > 0) {
        run_on_slurm(ledger, hooks, report);
      } else {
        run_batch(report.plan, ledger, run_options(), hooks, report.outcomes);
      }
    }
    report.status = caught_signal() != 0 ? signal_status(caught_signal()) : batch_status(report.outcomes);
    progress_.finish(batch_progress(latest));
    print_batch_report(report, json_);
    return report.status;
  }

 private:
  void declare_batch(OptionList& options) {
    options.text("-o,--output", "FOLDER", "Where the tree is mirrored", sources_.output_folder).required =
        true;
    options.text("--root", "FOLDER", "Mirror the tree from this folder down", sources_.root);
    options.integer("-j,--jobs", "Files at once (default: by cores, memory and GPUs)", jobs_, 1, 1024);
    options.flag("--retry-failed", "Try unusable inputs again, though unchanged", retry_failed_);
    options.value("--settle", "TIME", "Leave inputs that change within this (default 2)",
                  [this](const std::string& text) { settle_ = parse_seconds(text); });
    options.value("--stall-timeout", "TIME", "Give up a file after no frame for this (default 300)",
                  [this](const std::string& text) { patience_ = parse_duration(text); });
  }

  void declare_cluster(OptionList& options) {
    const auto pass_on = [this](const std::string& prefix) {
      return [this, prefix](const std::string& text) { slurm_.sbatch_options.push_back(prefix + text); };
    };
    options.heading("Several machines");
    options.value("--shard", "I/N", "Take only share I of N, counted from 0",
                  [this](const std::string& text) { sources_.shard = parse_shard(text); });
    options.integer("--slurm", "Submit N shards as a job array, and wait for it", slurm_.shards, 1,
                    most_shards);
    options.flag("--detach", "Do not wait; run the command again for a summary", detach_);
    options.value("--partition", "NAME", "The partition", pass_on("--partition="));
    options.value("--gpus", "[TYPE:]N", "GPUs for each task", pass_on("--gres=gpu:"));
    options
        .value("--sbatch-option", "OPTION", "Any other, as in --cpus-per-task=8; may be repeated",
               pass_on(""))
        .repeatable = true;
  }

  ConvertJob checked_job() const {
    if (named_.empty() && !has_list_) throw Error(Fault::usage, "name some files or folders, or give --list");
    if (OutputName(sources_.output_folder).is(OutputName::Kind::standard_output))
      throw Error(Fault::usage, "a batch writes to a folder, and not to a pipe");
    if (slurm_.shards == 0 && (detach_ || !slurm_.sbatch_options.empty())) {
      throw Error(Fault::usage, "--detach, --partition, --gpus and --sbatch-option need --slurm N");
    }
    if (slurm_.shards > 0 && sources_.shard.count > 1) {
      throw Error(Fault::usage, "give either --slurm or --shard, not both");
    }
    if (job_options_.given.encoder.sequence || job_options_.given.reader.sequence_rate)
      throw Error(Fault::usage, "image sequences are for 'reelay convert'");
    ConvertJob job =
        job_options_.job({}, "NAME" + extension_for_container(job_options_.given.encoder.container));
    check_output(job);
    return job;
  }

  /// The chain travels as text, so that a preset that is edited meanwhile changes nothing.
  Words with_job_options(Words command) const {
    const Chain& chain = job_options_.given.settings.chain;
    if (!chain.empty()) command.insert(command.end(), {"--filters", to_string(chain)});
    std::ranges::copy(job_words_, std::back_inserter(command));
    return command;
  }

  RunOptions run_options() {
    const BackendOptions& backend = job_options_.backend;
    std::vector<int> devices;
    if (backend.device != every_device) {
      devices = {backend.device};
    } else if (backend.choice != BackendChoice::cpu) {
      for (const GpuInfo& gpu : survey_gpus().gpus) devices.push_back(gpu.index);
    }
    const auto start = [this](const Seat& seat, const std::stop_token& stop) {
      Words command = with_job_options({own_program, "batch-worker"});
      command.insert(command.end(), {"--device", std::to_string(seat.device)});
      return start_worker_process(
          command, std::chrono::duration<double>(patience_),
          [this](const std::string& line) { tell_once(line); }, stop);
    };
    const bool share_decoders = job_options_.given.reader.decoder == DecoderChoice::automatic;
    return {plan_crew(survey_machine(devices), jobs_, share_decoders), start,
            std::chrono::duration<double>(settle_)};
  }

  void run_on_slurm(const Ledger& ledger, const BatchHooks& hooks, BatchReport& report) {
    slurm_.command = with_job_options({std::filesystem::read_symlink(own_program), "batch"});
    std::ranges::copy(batch_words_, std::back_inserter(slurm_.command));
    for (const std::string& input : named_) slurm_.command.push_back(std::filesystem::path(".") / input);
    const SlurmArray array = submit_to_slurm(slurm_, ledger);
    report.slurm_job = array.id;
    print_message(fmt::format("submitted Slurm job {}{}; its logs go to {}", array.id,
                              array.cluster.empty() ? "" : " to the cluster " + array.cluster,
                              array.folder.string()));
    if (!detach_) await_slurm(array, report.plan, ledger, hooks, report.outcomes);
  }

  void tell_once(const std::string& line) {
    const std::scoped_lock lock(told_mutex_);
    if (told_.insert(line).second) print_message(line);
  }

  Words named_;
  bool has_list_ = false;
  BatchSources sources_;
  JobArguments job_options_;
  SlurmRequest slurm_;
  ProgressDisplay progress_;
  int jobs_ = 0;
  double settle_ = RunOptions().settle.count();
  double patience_ = 300;
  bool dry_run_ = false;
  bool json_ = false;
  bool retry_failed_ = false;
  bool detach_ = false;
  // Options as they were typed, for the processes that do the work.
  Words batch_words_;
  Words job_words_;
  std::mutex told_mutex_;
  std::set<std::string> told_;
};

}  // namespace

std::unique_ptr<Command> make_batch_command() { return std::make_unique<BatchCommand>(); }
}  // namespace reelay

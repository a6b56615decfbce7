#include "batch/slurm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "base/pause.hpp"
#include "base/url_secrets.hpp"
#include "base/whole_file.hpp"
#include "batch/input_list.hpp"
#include "batch/process.hpp"
#include "batch/slurm_cpus.hpp"

namespace reelay {
namespace {

/// sbatch refuses a script with a carriage return before a line feed, so returns are spelled out.
std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) {
    word += letter == '\'' ? std::string(R"('\'')") : letter == '\r' ? R"('$'\r'')" : std::string(1, letter);
  }
  return word + "'";
}

/// `%a` stands for the task. A backslash anywhere would turn that off, so such a folder gets no logs.
std::string log_pattern(const std::filesystem::path& folder) {
  if (folder.native().find('\\') != std::string::npos) return "/dev/null";
  std::string pattern;
  for (const char letter : folder.native()) pattern.append(letter == '%' ? 2 : 1, letter);
  return pattern + "/%a.log";
}

std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

CommandResult ask_about(const SlurmArray& array, std::vector<std::string> command) {
  if (!array.cluster.empty()) command.insert(command.begin() + 1, "--clusters=" + array.cluster);
  return run_command(command);
}

/// A controller that does not answer may be restarting, and its jobs go on meanwhile.
bool is_in_queue(const SlurmArray& array, int& failures) {
  constexpr int most_failures = 30;
  const CommandResult queue = ask_about(array, {"squeue", "--noheader", "--format=%i", "--jobs=" + array.id});
  failures = queue.succeeded ? 0 : failures + 1;
  // A line with the cluster's name may come first, even without a header.
  if (queue.succeeded) return ("\n" + queue.output).find("\n" + array.id) != std::string::npos;
  if (queue.errors.find("Invalid job id") != std::string::npos) return false;
  if (failures < most_failures) return true;
  throw Error(Fault::runtime,
              fmt::format("lost track of Slurm job {}: {}", array.id, on_one_line(queue.errors)));
}

/// Takes over what the tasks have recorded so far.
void collect_from_records(const BatchPlan& plan, const Ledger& ledger, std::vector<Outcome>& outcomes,
                          BatchProgress& progress) {
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i].state != FileState::pending) continue;
    Outcome outcome = ledger.review(plan.items[i]);
    if (outcome.state != FileState::unchanged) continue;
    outcome.state = FileState::converted;
    outcome.from_record = false;
    ++progress.files_done;
    progress.frames += outcome.frames;
    progress.fraction = static_cast<double>(progress.files_done) / static_cast<double>(progress.files);
    outcomes[i] = std::move(outcome);
  }
}

Outcome explain_unfinished(const BatchItem& item, const SlurmArray& array, const Ledger& ledger) {
  if (stamp_of(item.input) != item.stamp) return {.state = FileState::growing};
  Outcome outcome = ledger.recorded_failure(item).value_or(failed_outcome(
      Fault::runtime, fmt::format("its Slurm task ended first; the logs are in {}", array.folder.string())));
  outcome.from_record = false;
  return outcome;
}

}  // namespace

std::string slurm_script(const std::vector<std::string>& command, int shards) {
  std::string script = "#!/usr/bin/env bash\nexec";
  for (const std::string& word : command) script += " " + shell_word(word);
  return script + fmt::format(" --shard \"$SLURM_ARRAY_TASK_ID/{}\"\n", shards);
}

SlurmArray submit_to_slurm(const SlurmRequest& request, const Ledger& ledger) {
  const std::filesystem::path folder = std::filesystem::absolute(ledger.state_folder()) / "slurm" /
                                       fmt::format("{:08x}", std::random_device()());
  std::vector<std::string> command = request.command;
  const auto is_secret = [](const std::string& word) { return with_urls_masked(word) != word; };
  if (std::ranges::any_of(command, is_secret) || std::ranges::any_of(request.listed_inputs, is_secret)) {
    // The tasks need a URL whole, and nobody else may read it.
    std::filesystem::create_directories(folder);
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
  }
  if (!request.listed_inputs.empty()) {
    replace_file(folder / "inputs.txt", input_list_text(request.listed_inputs));
    command.insert(command.end(), {"--list", folder / "inputs.txt"});
  }
  replace_file(folder / "job.sh", slurm_script(command, request.shards));

  std::vector<std::string> sbatch{"sbatch",
                                  "--parsable",
                                  "--job-name=reelay",
                                  "--requeue",
                                  "--open-mode=append",
                                  fmt::format("--array=0-{}", request.shards - 1),
                                  "--output=" + log_pattern(folder)};
  if (const std::optional<int> cpus = default_cpus_per_task(request.sbatch_options))
    sbatch.push_back(fmt::format("--cpus-per-task={}", *cpus));
  sbatch.insert(sbatch.end(), request.sbatch_options.begin(), request.sbatch_options.end());
  sbatch.push_back(folder / "job.sh");
  try {
    const CommandResult result = run_command(sbatch);
    if (!result.succeeded)
      throw Error(Fault::runtime, "Slurm refused the job: " + on_one_line(result.errors));
    const std::string last_line = result.output.substr(result.output.rfind('\n') + 1);
    const std::size_t mark = last_line.find(';');
    return {last_line.substr(0, mark), mark == std::string::npos ? "" : last_line.substr(mark + 1), folder};
  } catch (const Error&) {
    std::filesystem::remove_all(folder);
    throw;
  }
}

void await_slurm(const SlurmArray& array, const BatchPlan& plan, const Ledger& ledger,
                 const BatchHooks& hooks, std::vector<Outcome>& outcomes) {
  const Clock::time_point start = Clock::now();
  BatchProgress progress;
  progress.files = std::ranges::count(outcomes, FileState::pending, &Outcome::state);
  int failures = 0;
  for (bool queued = true; queued;) {
    // The controller is shared, so a long job is asked about less often.
    pause_for(
        std::clamp<Clock::duration>(progress.elapsed / 10, std::chrono::seconds(1), std::chrono::seconds(30)),
        hooks.cancel);
    if (hooks.cancel.stop_requested()) ask_about(array, {"scancel", array.id});
    queued = !hooks.cancel.stop_requested() && is_in_queue(array, failures);
    collect_from_records(plan, ledger, outcomes, progress);
    progress.elapsed = Clock::now() - start;
    if (hooks.progress) hooks.progress(progress);
  }
  for (std::size_t i = 0; i < outcomes.size() && !hooks.cancel.stop_requested(); ++i) {
    if (outcomes[i].state == FileState::pending)
      outcomes[i] = explain_unfinished(plan.items[i], array, ledger);
  }
}

}  // namespace reelay

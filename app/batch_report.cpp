#include "app/batch_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/json.hpp"
#include "app/progress.hpp"
#include "base/text.hpp"
#include "pipeline/media/job/ladder.hpp"

namespace reelay {
namespace {

constexpr auto state_phrases = std::to_array<std::pair<FileState, std::string_view>>({
    {FileState::converted, "converted"},
    {FileState::unchanged, "already done"},
    {FileState::pending, "to do"},
    {FileState::growing, "still growing"},
    {FileState::busy, "in another run"},
    {FileState::failed, "failed"},
});

std::vector<std::string> outputs_of(const BatchReport& report, const BatchItem& item) {
  return ladder_outputs(std::filesystem::path(report.sources.output_folder) / item.output,
                        report.sources.ladder);
}

std::int64_t files_in_state(const BatchReport& report, FileState state) {
  return std::ranges::count(report.outcomes, state, &Outcome::state);
}

Json row_json(const BatchReport& report, const BatchItem& item, const Outcome& outcome) {
  Json row{{"input", item.input},
           {"outputs", outputs_of(report, item)},
           {"state", to_string(outcome.state)},
           {"status", outcome.status},
           {"frames", outcome.frames},
           {"from_record", outcome.from_record}};
  if (outcome.status != 0) row["error"] = outcome.cause;
  if (!outcome.backend.empty() || !outcome.notices.empty()) row["notices"] = outcome.notices;
  if (outcome.backend.empty()) return row;
  row.update({{"seconds", outcome.seconds}, {"backend", outcome.backend}, {"decoder", outcome.decoder}});
  if (outcome.backend == "cuda")
    row.update({{"device", outcome.device}, {"instantiations", outcome.instantiations}});
  return row;
}

Json batch_json(const BatchReport& report) {
  Json json{{"status", report.status}};
  for (const auto& phrase : state_phrases)
    json[std::string(to_string(phrase.first))] = files_in_state(report, phrase.first);
  json["passed_over"] = report.plan.passed_over;
  Json& sequences = json["sequences_passed_over"] = Json::array();
  for (const NumberedFiles& sequence : report.plan.sequences)
    sequences.push_back({{"name", sequence.name.text()}, {"frames", sequence.count}});
  if (!report.slurm_job.empty()) json["slurm_job"] = report.slurm_job;
  Json& rows = json["files"] = Json::array();
  for (std::size_t i = 0; i < report.outcomes.size(); ++i) {
    rows.push_back(row_json(report, report.plan.items[i], report.outcomes[i]));
  }
  return json;
}

/// Empty for a file of which there is nothing to say.
std::string file_line(const BatchReport& report, const BatchItem& item, const Outcome& outcome) {
  if (outcome.status != 0) {
    const bool failed = outcome.state == FileState::failed;
    const bool names_input = outcome.cause.starts_with(item.input + ": ");
    return fmt::format("{}: {}{}{}", failed ? "failed" : "damaged", names_input ? "" : item.input + ": ",
                       outcome.cause,
                       failed && outcome.from_record ? " (as before; --retry-failed tries again)" : "");
  }
  if (outcome.state == FileState::growing) return "still growing, left for the next run: " + item.input;
  if (!report.dry_run || outcome.state != FileState::pending) return "";
  std::string line = item.input + " ->";
  for (const std::string& output : outputs_of(report, item)) line += " " + output;
  return line;
}

std::string batch_text(const BatchReport& report) {
  std::string text;
  for (std::size_t i = 0; i < report.outcomes.size(); ++i) {
    const std::string line = file_line(report, report.plan.items[i], report.outcomes[i]);
    if (!line.empty()) text += printable(line) + '\n';
  }
  text += fmt::format("{} {}", report.outcomes.size(), report.outcomes.size() == 1 ? "video" : "videos");
  std::string_view separator = ":";
  for (const auto& [state, phrase] : state_phrases) {
    if (const std::int64_t count = files_in_state(report, state)) {
      text += fmt::format("{} {} {}", std::exchange(separator, ","), count, phrase);
    }
  }
  const std::int64_t others = report.plan.passed_over;
  if (others > 0) text += fmt::format("; {} other {} passed over", others, others == 1 ? "file" : "files");
  const auto warned = std::ranges::count_if(report.outcomes, [](const Outcome& outcome) {
    return std::ranges::any_of(outcome.notices, is_warning);
  });
  if (warned > 0) text += fmt::format("; in {}, a redact hides nothing", warned);
  return text;
}

}  // namespace

Progress batch_progress(const BatchProgress& progress) {
  return {fmt::format("{}/{} files, {} frames", progress.files_done, progress.files, progress.frames),
          {{"frames", progress.frames}, {"files_done", progress.files_done}, {"files", progress.files}},
          progress.fraction,
          progress.elapsed};
}

void print_batch_report(const BatchReport& report, bool json) {
  if (json) {
    print_json(batch_json(report));
    return;
  }
  for (std::size_t i = 0; i < report.outcomes.size(); ++i) {
    for (const std::string& notice : report.outcomes[i].notices)
      print_message(report.plan.items[i].input + ": " + notice);
  }
  for (const NumberedFiles& sequence : report.plan.sequences) {
    print_message(fmt::format("passed over the image sequence {} ({} frames), which 'reelay convert' takes",
                              sequence.name.text(), sequence.count));
  }
  print_result(batch_text(report));
}

}  // namespace reelay

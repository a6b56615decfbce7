#include "batch/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/url_secrets.hpp"
#include "base/whole_file.hpp"
#include "filters/core/chain/step_files.hpp"
#include "pipeline/media/job/job_options.hpp"
#include "pipeline/media/job/ladder.hpp"

namespace reelay {
namespace {

namespace fs = std::filesystem;

/// The contents decide when the time does not fit, as after a copy of the whole folder.
bool is_written_file(const fs::path& path, const WrittenFile& written) {
  const std::optional<FileStamp> stamp = stamp_of(path);
  return path.filename() == written.name && stamp && stamp->size == written.stamp.size &&
         (stamp == written.stamp || digest_of_file(path) == written.digest);
}

bool is_among(const fs::path& path, const std::vector<WrittenFile>& files) {
  return std::ranges::any_of(files, [&](const WrittenFile& file) { return is_written_file(path, file); });
}

bool name_is_in_use(const fs::path& path) {
  std::error_code missing;
  return fs::exists(fs::symlink_status(path, missing));
}

void refuse_foreign_file(const fs::path& path, const Record& record) {
  if (!name_is_in_use(path) || is_among(path, record.outputs) || is_among(path, record.earlier)) return;
  throw Error(
      Fault::usage,
      fmt::format("{} exists, and is not as a batch left it; use --overwrite to replace it", path.string()));
}

void make_folders(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw Error(Fault::runtime, fmt::format("cannot create {}: {}", folder.string(), error.message()));
}

Outcome outcome_in(const Record& record, FileState state) {
  return {.state = state,
          .status = record.status,
          .cause = record.cause,
          .frames = record.frames,
          .from_record = true,
          .notices = record.warnings};
}

/// What the file holds is unusable. Whether it can be opened may change while its size and time stay.
bool is_unusable(const Record& record) {
  return record.status == static_cast<int>(Fault::input) && !record.cause.starts_with("cannot open ");
}

/// Grows when a filter's released result is corrected, so that the files made with it are redone once.
int revision_of(const Chain& chain) {
  return std::ranges::any_of(chain, [](const Step& step) { return step.filter->name == "redact"; }) ? 1 : 0;
}

}  // namespace

std::string settings_text(const ConvertJob& job) {
  std::string text = "filters=" + to_string(job.settings.chain);
  for (const Step& step : job.settings.chain) {
    for (const std::string& path : files_of(step)) text += " filter-file=" + digest_of_file(path);
  }
  for (const std::string& name : pictures_of(job.settings.chain)) {
    const InputName picture(name);
    std::string digests;
    for (const std::string& path : picture.files()) digests += stamp_of(path) ? digest_of_file(path) : "";
    if (!digests.empty()) text += " picture=" + (picture.sequence() ? digest_of_text(digests) : digests);
  }
  text += recorded_options(job);
  if (const int revision = revision_of(job.settings.chain)) text += fmt::format(" revision={}", revision);
  // Enough of a digest to notice another key, and too little to confirm a guessed password.
  const std::string masked = with_urls_masked(text);
  return masked == text ? text : masked + " secrets=" + digest_of_text(text).substr(0, 4);
}

Outcome Ledger::review(const BatchItem& item) const {
  if (!item.problem.empty()) return failed_outcome(Fault::input, item.problem);
  try {
    const Record record = load_record(record_path(item.output)).value_or(Record());
    if (is_for(record, item)) {
      const auto is_in_place = [&](const fs::path& path) { return is_among(path, record.outputs); };
      if (std::ranges::all_of(final_paths(item.output), is_in_place)) {
        restamp(record, item);
        return outcome_in(record, FileState::unchanged);
      }
      if (is_unusable(record) && !options_.retry_failed) return outcome_in(record, FileState::failed);
    }
    refuse_to_replace_others(record, item);
    return {};
  } catch (const Error& error) {
    return failed_outcome(error);
  }
}

std::optional<Outcome> Ledger::recorded_failure(const BatchItem& item) const {
  const std::optional<Record> record = load_record(record_path(item.output));
  if (!record || !is_for(*record, item) || !record->outputs.empty()) return std::nullopt;
  return outcome_in(*record, FileState::failed);
}

std::unique_ptr<Ledger::Entry> Ledger::open(const std::string& output) const {
  const fs::path claims = state_folder() / "claims";
  make_folders(claims);
  std::unique_ptr<Claim> claim = Claim::try_take(claims / digest_of_text(output), output);
  if (!claim) return nullptr;
  auto entry = std::make_unique<Entry>(*this, output, std::move(claim));
  entry->recover();
  return entry;
}

void Ledger::sweep(const Shard& shard) const {
  std::error_code missing;
  for (const fs::directory_entry& trace : fs::directory_iterator(state_folder() / "claims", missing)) {
    std::string output;
    std::getline(std::ifstream(trace.path()), output, '\0');
    try {
      if (digest_of_text(output) != trace.path().filename()) {
        Claim::try_take(trace, "");  // Its run ended before it had begun any work.
      } else if (shard.holds(output)) {
        open(output);
      }
    } catch (const Error&) {
      continue;  // The same error is reported for the file, if it is still in the batch.
    }
  }
}

fs::path Ledger::record_path(const std::string& output) const {
  const std::string key = digest_of_text(output);
  return state_folder() / "records" / key.substr(0, 2) / (key + ".json");
}

std::vector<fs::path> Ledger::final_paths(const std::string& output) const {
  const std::vector<std::string> names = ladder_outputs(options_.folder / output, options_.ladder);
  return {names.begin(), names.end()};
}

std::string Ledger::recorded_name(const std::string& input) const {
  return fs::absolute(input).lexically_normal().lexically_relative(
      fs::absolute(options_.folder).lexically_normal());
}

bool Ledger::is_for(const Record& record, const BatchItem& item) const {
  return record.input_stamp == item.stamp && record.settings == options_.settings &&
         fs::path(record.input).filename() == fs::path(item.input).filename();
}

void Ledger::refuse_to_replace_others(const Record& record, const BatchItem& item) const {
  if (options_.overwrite) return;
  for (const fs::path& path : final_paths(item.output)) {
    refuse_foreign_file(path, record);
    if (!name_is_in_use(path) || record.input_stamp == item.stamp ||
        record.input == recorded_name(item.input))
      continue;
    const fs::path other = (options_.folder / record.input).lexically_normal();
    std::error_code missing;
    if (fs::equivalent(other, item.input, missing)) continue;
    throw Error(Fault::usage, fmt::format("{} was made from another input, {}; use --overwrite to replace it",
                                          path.string(), other.string()));
  }
}

/// Notes where the input is now and the outputs' new times, so that the next run need not read them again.
void Ledger::restamp(const Record& record, const BatchItem& item) const {
  if (options_.read_only) return;
  Record fresh = record;
  fresh.input = recorded_name(item.input);
  for (WrittenFile& file : fresh.outputs) {
    file.stamp = stamp_of((options_.folder / item.output).replace_filename(file.name)).value_or(file.stamp);
  }
  if (fresh == record) return;
  const fs::path path = record_path(item.output);
  if (const auto entry = open(item.output); entry && load_record(path) == record) save_record(path, fresh);
}

Ledger::Entry::Entry(const Ledger& ledger, std::string output, std::unique_ptr<Claim> claim)
    : ledger_(ledger),
      output_(std::move(output)),
      staging_((ledger.options_.folder / output_).replace_filename(".reelay-" + digest_of_text(output_))),
      claim_(std::move(claim)) {}

void Ledger::Entry::recover() const {
  const fs::path record = ledger_.record_path(output_);
  std::error_code missing;
  fs::remove(draft_of(record), missing);
  if (fs::exists(staging_, missing)) move_into_place(load_record(record).value_or(Record()));
}

Ledger::Entry::~Entry() {
  std::error_code missing;
  fs::remove_all(staging_, missing);
}

fs::path Ledger::Entry::stage() const {
  std::error_code missing;
  fs::remove_all(staging_, missing);
  make_folders(staging_);
  return staging_ / fs::path(output_).filename();
}

void Ledger::Entry::settle(const BatchItem& item, const Outcome& outcome) const {
  const fs::path path = ledger_.record_path(output_);
  const Record last = load_record(path).value_or(Record());
  Record record{ledger_.recorded_name(item.input),
                item.stamp,
                ledger_.options_.settings,
                outcome.status,
                outcome.cause,
                outcome.frames};
  for (const std::vector<WrittenFile>* files : {&last.outputs, &last.earlier}) {
    std::ranges::copy_if(*files, std::back_inserter(record.earlier), [this](const WrittenFile& file) {
      return is_written_file(staging_.parent_path() / file.name, file);
    });
  }
  if (outcome.state == FileState::converted) {
    ledger_.refuse_to_replace_others(last, item);
    std::ranges::copy_if(outcome.notices, std::back_inserter(record.warnings), is_warning);
    for (const fs::path& final_path : ledger_.final_paths(output_)) {
      const fs::path staged = staging_ / final_path.filename();
      const std::string digest = digest_of_file(staged);
      record.outputs.push_back({staged.filename(), stamp_of(staged).value_or(FileStamp()), digest});
    }
  }
  save_record(path, record);
  move_into_place(record);
}

void Ledger::Entry::move_into_place(const Record& record) const {
  for (const WrittenFile& file : record.outputs) {
    const fs::path staged = staging_ / file.name;
    const fs::path final_path = staging_.parent_path() / file.name;
    if (stamp_of(staged) != file.stamp) continue;
    const bool may_replace = ledger_.options_.overwrite || name_is_in_use(final_path);
    if (!ledger_.options_.overwrite) refuse_foreign_file(final_path, record);
    try {
      give_name(staged, final_path, may_replace ? IfTaken::replace : IfTaken::refuse);
    } catch (const std::system_error& error) {
      if (error.code() == std::errc::file_exists) refuse_foreign_file(final_path, record);
      throw Error(Fault::runtime,
                  fmt::format("cannot write {}: {}", final_path.string(), error.code().message()));
    }
  }
  sync_folder(staging_.parent_path());
}

std::string Ledger::Entry::without_staging(std::string message) const {
  const std::string part = staging_.filename().string() + '/';
  while (message.find(part) != std::string::npos) message.erase(message.find(part), part.size());
  return message;
}

}  // namespace reelay

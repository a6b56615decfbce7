#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "batch/claim.hpp"
#include "batch/outcome.hpp"
#include "batch/plan.hpp"
#include "batch/record.hpp"
#include "pipeline/media/job/convert_job.hpp"

namespace reelay {

/// All of a job that shapes its output, as text. How and where it runs is left out.
std::string settings_text(const ConvertJob& job);

struct LedgerOptions {
  std::filesystem::path folder;
  std::string settings;
  std::vector<int> ladder;
  bool overwrite = false;
  bool retry_failed = false;
  bool read_only = false;
};

/// What an output folder knows of itself: a record for each output, and a claim for each one in work.
///
/// Files are written into a staging folder, then recorded, and only then moved into place. So the record
/// knows every file of ours at every moment, and whoever next takes the claim can finish the move.
/// Thread-safe.
class Ledger {
 public:
  class Entry;

  explicit Ledger(LedgerOptions options) : options_(std::move(options)) {}

  /// `pending` if the item is to be converted; else `unchanged`, or `failed` with the cause.
  Outcome review(const BatchItem& item) const;
  /// The failure that the record holds for this very input and these settings, if any.
  std::optional<Outcome> recorded_failure(const BatchItem& item) const;
  /// Null if another run holds the output. Finishes or removes what a killed run has left of it.
  std::unique_ptr<Entry> open(const std::string& output) const;
  /// Does the same for each output of the shard that has a claim with no holder.
  void sweep(const Shard& shard) const;

  /// Where the records and claims are kept.
  std::filesystem::path state_folder() const { return options_.folder / ".reelay"; }

 private:
  std::filesystem::path record_path(const std::string& output) const;
  std::vector<std::filesystem::path> final_paths(const std::string& output) const;
  std::string recorded_name(const std::string& input) const;
  bool is_for(const Record& record, const BatchItem& item) const;
  void refuse_to_replace_others(const Record& record, const BatchItem& item) const;
  void restamp(const Record& record, const BatchItem& item) const;

  LedgerOptions options_;
};

/// The claim on one output, and its staging folder, which goes when this does.
class Ledger::Entry {
 public:
  Entry(const Ledger& ledger, std::string output, std::unique_ptr<Claim> claim);
  ~Entry();
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;

  /// Moves into place what a killed run had recorded but not yet moved.
  void recover() const;
  /// Makes an empty staging folder, and returns the name to write to.
  std::filesystem::path stage() const;
  /// Records the outcome, and moves what was staged into place unless it is a failure.
  void settle(const BatchItem& item, const Outcome& outcome) const;
  /// The message, with staged files called by their final names.
  std::string without_staging(std::string message) const;

 private:
  void move_into_place(const Record& record) const;

  const Ledger& ledger_;
  std::string output_;
  std::filesystem::path staging_;
  std::unique_ptr<Claim> claim_;
};

}  // namespace reelay

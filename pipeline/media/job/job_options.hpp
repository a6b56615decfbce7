#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "pipeline/media/job/convert_job.hpp"

// The options of a job but its names and its chain. One table is behind the parser and its help, the command
// that the window copies, and the settings in a batch's records.
namespace reelay {

struct JobOption {
  enum class Group : std::uint8_t { reading, writing, processing };
  using Values = std::vector<std::string>;

  /// How a value lies in a job.
  struct Field {
    std::string value_name;  ///< For help. Empty for a flag.
    /// Throws a usage error with the cause.
    std::function<void(ConvertJob&, const std::string& text)> read;
    /// Text that `read` takes back, for each time that the option is given: none for the default.
    std::function<Values(const ConvertJob&)> print;
    bool repeatable = false;
  };

  Group group;
  std::string name;  ///< Without its dashes.
  std::string help;
  Field field;
  /// Its `NAME=VALUE` words in a record, where they are not the name and each printed value.
  Values (*record)(const ConvertJob&) = nullptr;
};

/// In the order of help and of records.
std::span<const JobOption> job_options();

/// The arguments that give a job these options.
std::vector<std::string> option_arguments(const ConvertJob& job);

/// " crf=20 speed=slow": the options that shape the output. A batch redoes each file whose text differs, so
/// the text of an existing job must never change.
std::string recorded_options(const ConvertJob& job);

}  // namespace reelay

#include "batch/slurm_cpus.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>
#include <vector>

#include "base/error.hpp"
#include "batch/process.hpp"

namespace reelay {
namespace {

/// The ways to tell sbatch one thing. Those that do not exist are empty.
struct SbatchSetting {
  std::string_view option;
  std::string_view letter;
  const char* variable = "";
};

constexpr SbatchSetting partition_setting{"--partition", "-p", "SBATCH_PARTITION"};
constexpr SbatchSetting clusters_setting{"--cluster", "-M", "SBATCH_CLUSTERS"};
constexpr auto cpu_settings = std::to_array<SbatchSetting>({
    {"--cpus-per", "-c", "SBATCH_CPUS_PER_GPU"},  // For each task, or for each GPU.
    {"--ntasks", "-n"},
    {"--mincpus", ""},
    {"--exclusive", "", "SBATCH_EXCLUSIVE"},
});

std::optional<std::string> value_given(const SbatchSetting& setting, std::span<const std::string> words) {
  std::optional<std::string> value;
  if (const char* text = std::getenv(setting.variable)) value = text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string next = i + 1 < words.size() ? words[i + 1] : "";
    if (word.starts_with(setting.option) && !word.starts_with("--cluster-constraint")) {
      value = word.find('=') == std::string::npos ? next : word.substr(word.find('=') + 1);
    } else if (!setting.letter.empty() && word.starts_with(setting.letter)) {
      value = word == setting.letter ? next : word.substr(setting.letter.size());
    }
  }
  return value;
}

/// A job that asks for more than any node has would wait for ever.
std::optional<int> cpus_of_smallest_node(std::span<const std::string> options) {
  std::vector<std::string> sinfo{"sinfo", "--noheader", "--exact", "--format=%P %c %B"};
  const std::optional<std::string> partition = value_given(partition_setting, options);
  if (partition) sinfo.push_back("--partition=" + *partition);
  if (const auto clusters = value_given(clusters_setting, options))
    sinfo.push_back("--clusters=" + *clusters);
  std::istringstream lines;
  try {
    lines.str(run_command(sinfo).output);
  } catch (const Error&) {
    return std::nullopt;  // If Slurm is missing, sbatch is the one to name.
  }
  std::optional<int> least;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    std::string name;
    int cpus = 0;
    // A star marks the default partition.
    if (!(fields >> name >> cpus) || cpus < 1 || (!partition && !name.ends_with('*'))) continue;
    if (int allowed = 0; fields >> allowed && allowed > 0) cpus = std::min(cpus, allowed);
    least = std::min(least.value_or(cpus), cpus);
  }
  return least;
}

}  // namespace

std::optional<int> default_cpus_per_task(std::span<const std::string> sbatch_options) {
  constexpr int wanted = 8;
  constexpr int on_any_node = 2;
  for (const SbatchSetting& setting : cpu_settings) {
    if (value_given(setting, sbatch_options)) return std::nullopt;
  }
  return std::min(wanted, cpus_of_smallest_node(sbatch_options).value_or(on_any_node));
}

}  // namespace reelay

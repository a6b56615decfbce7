#include "batch/crew.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>

namespace reelay {
namespace {

/// Room for a 4K decoder and encoder, and a CUDA context.
constexpr std::int64_t memory_per_worker = std::int64_t{2} << 30;
/// Contexts take turns on a GPU, and each costs it memory.
constexpr int most_workers_per_gpu = 8;
constexpr int most_workers_without_gpu = 16;

std::int64_t memory_allowed() {
  std::int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      std::int64_t limit = 0;
      if (std::ifstream("/sys/fs/cgroup" / group / "memory.max") >> limit) bytes = std::min(bytes, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return bytes;
}

/// Codecs run on several threads, so half as many workers as cores keep all of them busy.
int default_jobs(const Machine& machine) {
  const auto gpus = static_cast<int>(machine.devices.size());
  const int by_cores = std::max(machine.cores / 2 + 1, std::min(gpus, machine.cores));
  const auto by_memory = static_cast<int>(machine.memory_bytes / memory_per_worker);
  return std::max(
      1, std::min({by_cores, by_memory, gpus > 0 ? gpus * most_workers_per_gpu : most_workers_without_gpu}));
}

}  // namespace

Machine survey_machine(std::vector<int> devices) {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::thread::hardware_concurrency());
  return {cores, memory_allowed(), std::move(devices)};
}

std::vector<Seat> plan_crew(const Machine& machine, int jobs, bool share_decoders) {
  std::vector<Seat> seats(jobs > 0 ? jobs : default_jobs(machine));
  const std::size_t gpus = machine.devices.size();
  for (std::size_t i = 0; gpus > 0 && i < seats.size(); ++i) {
    seats[i] = {machine.devices[i % gpus], share_decoders && i / gpus % 4 != 0};
  }
  return seats;
}

}  // namespace reelay

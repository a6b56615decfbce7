#include "batch/worker_process.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include "base/descriptor.hpp"
#include "batch/files.hpp"
#include "batch/messages.hpp"
#include "batch/process.hpp"

namespace reelay {
namespace {

/// Loading the libraries and a GPU's driver is slow on a busy machine, whatever the files are like.
constexpr std::chrono::duration<double> least_patience_at_start{120};

class WorkerProcess final : public Worker {
 public:
  WorkerProcess(const std::vector<std::string>& command, Descriptor ours, const Descriptor& theirs,
                std::chrono::duration<double> patience)
      : socket_(std::move(ours)), process_(command, {theirs.get(), -1, STDERR_FILENO}), patience_(patience) {}

  Outcome await_start(const std::stop_token& stop) {
    return await_outcome(std::max(patience_, least_patience_at_start), {}, stop);
  }

  Outcome convert(const Task& task, const TaskProgress& progress, const std::stop_token& stop) override {
    send_message(socket_.get(), task);
    return await_outcome(patience_, progress, stop);
  }

 private:
  Outcome await_outcome(std::chrono::duration<double> patience, const TaskProgress& progress,
                        const std::stop_token& stop) {
    constexpr std::chrono::milliseconds tick{100};
    Clock::duration stalled{};
    std::int64_t frames = 0;
    while (!stop.stop_requested() && stalled < patience) {
      const Clock::time_point asked = Clock::now();
      pollfd request{.fd = socket_.get(), .events = POLLIN};
      const bool has_news = ::poll(&request, 1, tick.count()) > 0;
      // A batch that was suspended for an hour has not waited an hour.
      stalled += std::min<Clock::duration>(Clock::now() - asked, tick);
      if (!has_news) continue;

      const std::optional<Message> message = receive_message(socket_.get());
      if (!message) return failed_outcome(Fault::runtime, "its worker " + describe_end(process_.kill()));
      if (const auto* outcome = std::get_if<Outcome>(&*message)) return *outcome;
      const auto& now = std::get<ConvertProgress>(*message);
      if (std::exchange(frames, now.frames) != now.frames) stalled = {};
      progress(now);
    }
    process_.kill();
    if (stop.stop_requested()) return {};
    return failed_outcome(Fault::runtime, fmt::format("its worker wrote no frame for {:g} s, and was stopped",
                                                      patience.count()));
  }

  Descriptor socket_;
  ChildProcess process_;
  std::chrono::duration<double> patience_;
};

}  // namespace

std::unique_ptr<Worker> start_worker_process(const std::vector<std::string>& command,
                                             std::chrono::duration<double> patience, const Notify& notify,
                                             const std::stop_token& stop) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw_file_error("run", command[0]);
  auto worker = std::make_unique<WorkerProcess>(command, Descriptor(ends[0]), Descriptor(ends[1]), patience);
  const Outcome start = worker->await_start(stop);
  if (start.state == FileState::failed) throw Error(static_cast<Fault>(start.status), start.cause);
  for (const std::string& line : start.notices) notify(line);
  return worker;
}

}  // namespace reelay

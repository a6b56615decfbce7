#include "batch/worker_service.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <mutex>

#include "batch/lane_keeper.hpp"
#include "batch/messages.hpp"

namespace reelay {
namespace {

constexpr int batch_socket = STDIN_FILENO;

/// Runs `work`, and gives its outcome the notices that it made.
Outcome with_notices(const std::function<Outcome(const Notify&)>& work) {
  std::mutex mutex;
  std::vector<std::string> notices;
  Outcome outcome;
  try {
    outcome = work([&](const std::string& line) {
      const std::scoped_lock lock(mutex);
      notices.push_back(line);
    });
  } catch (const std::exception& error) {
    outcome = failed_outcome(error);
    outcome.encoder_busy = dynamic_cast<const EncoderBusy*>(&error) != nullptr;
  }
  outcome.notices = std::move(notices);
  return outcome;
}

Outcome convert_for_batch(const ConvertJob& job, const std::shared_ptr<Backend>& backend) {
  return with_notices([&](const Notify& notify) {
    const auto tell = [](const ConvertProgress& progress) { send_message(batch_socket, progress); };
    const ConvertReport report = convert(job, backend, {.notify = notify, .progress = tell});
    return Outcome{.state = FileState::converted,
                   .status = report.damage.any() ? damaged_input_status : 0,
                   .cause = to_string(report.damage),
                   .frames = report.frames,
                   .seconds = to_seconds(report.elapsed),
                   .backend = std::string(backend->name()),
                   .decoder = report.input.decoder,
                   .instantiations = report.stats.submits.instantiations.count};
  });
}

Outcome do_task(const Task& task, ConvertJob job, const std::shared_ptr<Backend>& backend) {
  job.input = InputName::of_file(task.input);
  job.output = OutputName(task.output);
  if (job.reader.decoder == DecoderChoice::automatic)
    job.reader.decoder = task.try_nvdec ? DecoderChoice::spare_cpu : DecoderChoice::software;
  return convert_for_batch(job, backend);
}

}  // namespace

void serve_batch(const ConvertJob& job, const BackendOptions& backend_options) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "reelay worker");
  // A terminal or a scheduler sends these to the batch too, which then stops its workers and clears up.
  for (const int signal : {SIGINT, SIGHUP, SIGTERM}) static_cast<void>(std::signal(signal, SIG_IGN));

  std::shared_ptr<Backend> backend;
  const Outcome start = with_notices([&](const Notify& notify) {
    backend = keep_lanes(open_backend(backend_options, notify));
    return Outcome();
  });
  if (!send_message(batch_socket, start)) throw Error(Fault::usage, "only 'reelay batch' can start a worker");
  while (const std::optional<Message> message = receive_message(batch_socket)) {
    send_message(batch_socket, do_task(std::get<Task>(*message), job, backend));
  }
}

}  // namespace reelay

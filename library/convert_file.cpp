#include <mutex>

#include "library/calls.hpp"
#include "library/requests.hpp"

namespace reelay {
namespace {

FileResult convert_inputs(const std::vector<std::string>& inputs, const std::string& output,
                          std::string_view chain, const FileOptions& options, const NamedOptions& more,
                          const KeepWaiting& keep_waiting) {
  if (output.empty() || output.find('\0') != std::string::npos)
    throw Error(Fault::usage, "the output's name is empty or holds a null byte");
  ConvertJob job = job_for(inputs, chain, options);
  job.output = OutputName(output);
  job.encoder = {.codec = options.codec,
                 .crf = options.crf,
                 .speed = options.speed,
                 .overwrite = options.overwrite,
                 .threads = options.threads};
  if (options.device > 0) job.encoder.device = options.device;
  set_named_options(job, more, [](const JobOption&) { return true; });
  job.encoder.network = job.reader.network;
  const std::shared_ptr<Backend> backend = open_processor(options);

  // The job has a thread of its own, so that the caller's functions can run while it opens its input.
  std::mutex mutex;
  std::optional<FileProgress> latest;
  const auto note = [&](const ConvertProgress& progress) {
    const std::scoped_lock lock(mutex);
    latest = {progress.frames, progress.fraction};
  };
  const auto ask_caller = [&] {
    std::unique_lock lock(mutex);
    const std::optional<FileProgress> progress = latest;
    lock.unlock();
    return (!keep_waiting || keep_waiting()) &&
           (!options.progress || !progress || options.progress(*progress));
  };
  const ConvertReport report = stoppable(ask_caller, [&](const std::stop_token& stop) {
    return convert(job, backend, {options.notify, note, stop});
  });
  return {report.cancelled, report.frames, to_string(report.damage)};
}

}  // namespace

FileResult v1::convert_file(const std::vector<std::string>& inputs, const std::string& output,
                            std::string_view chain, const FileOptions& options, const NamedOptions& more,
                            const KeepWaiting& keep_waiting) {
  return guarded([&] {
    return convert_inputs(inputs, output, chain, with_callers_own(options), more, callers_own(keep_waiting));
  });
}

FileResult v1::convert_file(const std::string& input, const std::string& output, std::string_view chain,
                            const FileOptions& options) {
  return convert_file({input}, output, chain, options, {});
}

}  // namespace reelay

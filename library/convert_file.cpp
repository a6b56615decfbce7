#include "library/processor.hpp"
#include "pipeline/media/job/convert_job.hpp"

namespace reelay {

FileResult v1::convert_file(const std::string& input, const std::string& output, std::string_view chain,
                            const FileOptions& options) {
  ConvertJob job{InputName(input), OutputName(output)};
  job.settings = {.chain = parse_chain(chain), .lanes = options.lanes};
  job.reader.threads = options.threads;
  job.encoder = {.codec = options.codec,
                 .crf = options.crf,
                 .speed = options.speed,
                 .overwrite = options.overwrite,
                 .threads = options.threads};
  std::stop_source cancel;
  const auto tell = [&](const ConvertProgress& progress) {
    if (!options.progress || cancel.stop_requested()) return;
    if (!options.progress({progress.frames, progress.fraction})) cancel.request_stop();
  };
  const ConvertReport report =
      convert(job, open_processor(options), {options.notify, tell, cancel.get_token()});
  return {report.cancelled, report.frames, to_string(report.damage)};
}

}  // namespace reelay

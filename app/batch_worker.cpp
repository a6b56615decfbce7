#include "app/command.hpp"
#include "app/job_arguments.hpp"
#include "batch/worker_service.hpp"

namespace reelay {
namespace {

class BatchWorkerCommand final : public Command {
 public:
  void declare(OptionList& options) override { job_options_.declare(options); }
  std::string_view examples() const override { return "  None: 'reelay batch' starts its workers itself."; }
  int run() override {
    serve_batch(job_options_.job({}, ""), job_options_.backend);
    return 0;
  }

 private:
  JobArguments job_options_;
};

}  // namespace

std::unique_ptr<Command> make_batch_worker_command() { return std::make_unique<BatchWorkerCommand>(); }

}  // namespace reelay

#include "ui/player/model_download.hpp"

#include "download/get_model.hpp"

namespace reelay::ui {

void ModelDownload::start(std::vector<const ModelFile*> models) {
  if (task_) return;
  share_ = 0;
  task_.emplace([this, models = std::move(models)](const std::stop_token& stop) {
    const auto count = static_cast<double>(models.size());
    double done = 0;
    try {
      for (const ModelFile* model : models) {
        get_model(*model, [&](double share) { share_ = (done + share) / count; }, stop);
        ++done;
      }
    } catch (const Error&) {
      if (!stop.stop_requested()) throw;
    }
  });
}

void ModelDownload::cancel() {
  if (task_) task_->stop();
}

bool ModelDownload::poll() {
  const bool has_ended = task_ && task_->done();
  if (has_ended) {
    messages_.attempt([&] { task_->take(); });
    task_.reset();
  } else if (Clock::now() < next_look_) {
    return false;
  }
  // A damaged file is read at each look.
  next_look_ = Clock::now() + std::chrono::seconds(1);
  return player_.look_for_models() || has_ended;
}

}  // namespace reelay::ui

#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "filters/people/models.hpp"

namespace reelay {

/// The makers' address, or the file's name under `REELAY_MODELS_MIRROR`.
std::string download_url(const ModelFile& model);

/// Downloads it to `model_path`, which gets nothing but the whole, genuine file. `progress` hears shares from
/// 0 to 1. Throws a runtime error, also when stopped.
void get_model(const ModelFile& model, const std::function<void(double)>& progress,
               const std::stop_token& stop);

}  // namespace reelay

#include "download/get_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/whole_file.hpp"
#include "download/fetch.hpp"
#include "filters/core/network/network_builder.hpp"

namespace reelay {

std::string download_url(const ModelFile& model) {
  const char* named = std::getenv("REELAY_MODELS_MIRROR");
  const std::string_view mirror = named != nullptr ? named : "";
  if (mirror.empty()) return std::string(model.url);
  return fmt::format("{}{}{}", mirror, mirror.ends_with('/') ? "" : "/", model.file);
}

void get_model(const ModelFile& model, const std::function<void(double)>& progress,
               const std::stop_token& stop) {
  const std::filesystem::path path = model_path(model);
  const std::string url = download_url(model);
  const auto report = [&](std::size_t so_far) {
    progress(std::min(static_cast<double>(so_far) / static_cast<double>(model.bytes), 1.0));
  };
  std::string bytes;
  try {
    bytes = fetch(url, {max_network_file_bytes, report, stop});
    if (!is_genuine(model, bytes)) throw Error(Fault::runtime, "its SHA-256 is not that of the makers' file");
  } catch (const Error& error) {
    throw Error(Fault::runtime, fmt::format("cannot download '{}': {}", printable(url), error.what()));
  }
  replace_file(path, bytes);
}

}  // namespace reelay

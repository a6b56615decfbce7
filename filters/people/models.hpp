#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "filters/core/network/network.hpp"

namespace reelay {

/// A network that users get from its makers.
struct ModelFile {
  std::string_view name;  ///< "person", "faces".
  std::string_view title;
  std::string_view maker;
  std::string_view licence;
  std::string_view file;
  std::string_view url;
  std::string_view sha256;  ///< Of the download.
};

const ModelFile& person_model();
const ModelFile& face_model();
std::span<const ModelFile> model_files();

/// `REELAY_MODELS`, or `reelay/models` among the user's data.
std::filesystem::path models_folder();

bool is_present(const ModelFile& model);

/// The file is read again only if it has changed. Throws an input error that says what to do if it is
/// missing, damaged or unsupported. Thread-safe.
std::shared_ptr<const Network> load_model(const ModelFile& model);

}  // namespace reelay

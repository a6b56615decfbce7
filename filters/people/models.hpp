#pragma once

#include <cstddef>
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
  /// Of the same network as its makers ship it elsewhere, if that file differs.
  std::string_view other_sha256;
  std::size_t bytes = 0;  ///< Of the download.
};

const ModelFile& person_model();
const ModelFile& face_model();
std::span<const ModelFile> model_files();

/// `REELAY_MODELS`, or `reelay/models` among the user's data.
std::filesystem::path models_folder();

std::filesystem::path model_path(const ModelFile& model);

bool is_present(const ModelFile& model);
/// Whether these are the bytes that the makers published.
bool is_genuine(const ModelFile& model, std::string_view bytes);

/// The file is read again only if it has changed. Throws an input error that says what to do if it is
/// missing, damaged or unsupported. Thread-safe.
std::shared_ptr<const Network> load_model(const ModelFile& model);

enum class ModelState : std::uint8_t { missing, damaged, ready };

/// `ready` if `load_model` works.
ModelState state_of(const ModelFile& model);

}  // namespace reelay

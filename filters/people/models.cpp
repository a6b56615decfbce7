#include "filters/people/models.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "base/sha256.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "base/user_folders.hpp"
#include "filters/core/network/network_builder.hpp"
#include "filters/core/network/onnx_file.hpp"
#include "filters/core/network/tflite_file.hpp"

namespace reelay {
namespace {

constexpr std::array<ModelFile, 2> known_models = {{
    {.name = "person",
     .title = "MediaPipe selfie segmenter",
     .maker = "Google",
     .licence = "Apache-2.0",
     .file = "selfie_segmenter_landscape.tflite",
     .url = "https://storage.googleapis.com/mediapipe-models/image_segmenter/selfie_segmenter_landscape/"
            "float16/1/selfie_segmenter_landscape.tflite",
     .sha256 = "490e9ea734313e0de10fa0cd9e3c6133e36ea4db2b7a49bde9ef019f72796b8e",
     // In the wheel of mediapipe 0.10.14.
     .other_sha256 = "a77d03f4659b9f6b6c1f5106947bf40e99d7655094b6527f214ea7d451106edd",
     .bytes = 250'177},
    {.name = "faces",
     .title = "YuNet face detector",
     .maker = "Shiqi Yu and the OpenCV model zoo",
     .licence = "MIT",
     .file = "face_detection_yunet_2023mar.onnx",
     .url = "https://huggingface.co/opencv/face_detection_yunet/resolve/"
            "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310/face_detection_yunet_2023mar.onnx",
     .sha256 = "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
     .bytes = 232'589},
}};

Network read_model(const ModelFile& model, const std::filesystem::path& path) {
  try {
    const std::string bytes = read_small_file(path, max_network_file_bytes);
    Network network = model.file.ends_with(".onnx") ? parse_onnx(bytes) : parse_tflite(bytes);
    // Damaged weights parse well, and would show what a filter is meant to hide.
    if (!is_genuine(model, bytes)) refuse_network("its SHA-256 is not that of the makers' file");
    return network;
  } catch (const Error& error) {
    throw Error(Fault::input,
                fmt::format("cannot use the model '{}': {}; run `reelay models get` to replace it",
                            printable(path.string()), error.what()));
  }
}

}  // namespace

const ModelFile& person_model() { return known_models[0]; }
const ModelFile& face_model() { return known_models[1]; }
std::span<const ModelFile> model_files() { return known_models; }

std::filesystem::path models_folder() {
  if (const char* named = std::getenv("REELAY_MODELS"); named != nullptr && named[0] != 0) return named;
  const std::filesystem::path data = xdg_folder("XDG_DATA_HOME", ".local/share");
  if (data.empty()) throw Error(Fault::input, "there is no home folder for the models; set REELAY_MODELS");
  return data / "reelay/models";
}

std::filesystem::path model_path(const ModelFile& model) { return models_folder() / model.file; }

bool is_present(const ModelFile& model) {
  try {
    std::error_code unreadable;
    return std::filesystem::is_regular_file(model_path(model), unreadable);
  } catch (const Error&) {
    return false;  // There is no folder for it.
  }
}

bool is_genuine(const ModelFile& model, std::string_view bytes) {
  const std::string digest = sha256_of(bytes);
  return digest == model.sha256 || digest == model.other_sha256;
}

std::shared_ptr<const Network> load_model(const ModelFile& model) {
  struct Kept {
    std::filesystem::file_time_type changed;
    std::uintmax_t bytes = 0;
    std::shared_ptr<const Network> network;
  };
  static std::mutex mutex;
  static std::map<std::filesystem::path, Kept> kept;

  const std::filesystem::path path = model_path(model);
  std::error_code missing;
  const auto changed = std::filesystem::last_write_time(path, missing);
  const std::uintmax_t bytes = std::filesystem::file_size(path, missing);
  const std::scoped_lock lock(mutex);
  Kept& entry = kept[path];
  // A file that was moved away should not end a running job.
  if (entry.network && (missing || (entry.changed == changed && entry.bytes == bytes))) return entry.network;
  if (missing) {
    throw Error(Fault::input, fmt::format("the model '{}' is missing; run `reelay models get` to download it",
                                          printable(path.string())));
  }
  entry = {changed, bytes, std::make_shared<const Network>(read_model(model, path))};
  return entry.network;
}

ModelState state_of(const ModelFile& model) {
  try {
    load_model(model);
    return ModelState::ready;
  } catch (const Error&) {
    return is_present(model) ? ModelState::damaged : ModelState::missing;
  }
}

}  // namespace reelay

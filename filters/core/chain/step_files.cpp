#include "filters/core/chain/step_files.hpp"

#include <filesystem>

namespace reelay {
namespace {

bool names_a_file(const Step& step, std::size_t index) {
  const auto* kind = std::get_if<FileKind>(&step.filter->parameters[index].kind);
  const auto* name = std::get_if<std::string>(&step.values[index]);
  return kind != nullptr && !name->empty() && !is_word(*kind, *name);
}

bool names_a_picture(const Step& step, std::size_t index) {
  return names_a_file(step, index) && std::get<FileKind>(step.filter->parameters[index].kind).is_picture;
}

}  // namespace

std::vector<std::string> files_of(const Step& step) {
  std::vector<std::string> files;
  for (std::size_t i = 0; i < step.values.size(); ++i) {
    if (names_a_file(step, i) && !names_a_picture(step, i))
      files.push_back(std::get<std::string>(step.values[i]));
  }
  return files;
}

std::vector<std::string> pictures_of(const Chain& chain) {
  std::vector<std::string> names;
  for (const Step& step : chain) {
    for (std::size_t i = 0; i < step.values.size(); ++i) {
      if (names_a_picture(step, i)) names.push_back(std::get<std::string>(step.values[i]));
    }
  }
  return names;
}

void find_files_in(const std::string& folder, Step& step) {
  for (std::size_t i = 0; i < step.values.size(); ++i) {
    if (!names_a_file(step, i)) continue;
    const auto& name = std::get<std::string>(step.values[i]);
    const bool is_word = name == "demo" || name == "-" || name == "screen";
    if (names_a_picture(step, i) && is_word) continue;  // Words win over files.
    const auto beside = std::filesystem::path(folder) / name;
    std::error_code missing;
    if (std::filesystem::exists(beside, missing)) step.values[i] = beside.string();
  }
}

}  // namespace reelay

#include "filters/people/models.hpp"

#include <gmock/gmock.h>

#include <map>

#include "base/sha256.hpp"
#include "base/text_file.hpp"
#include "base/whole_file.hpp"
#include "tests/filters/models/helpers.hpp"
#include "tests/support/models_folder.hpp"

namespace reelay {
namespace {

std::ptrdiff_t count_of(const Network& network, NetworkLayer::Kind kind) {
  return std::ranges::count(network.layers, kind, &NetworkLayer::kind);
}

std::string bytes_of(const ModelFile& model) { return read_small_file(model_path(model), 1 << 20); }

void expect_unusable(const ModelFile& model, const std::string& cause) {
  for (const std::string& words : {model_path(model).string(), cause, std::string("`reelay models get`")})
    EXPECT_THAT([&] { load_model(model); }, is_refused_for(words));
}

TEST(Models, HaveTheDigestThatSha256sumPrints) {
  EXPECT_EQ(sha256_of("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Models, LieAmongTheUsersDataUnlessAFolderIsNamed) {
  const ScopedVariable data("XDG_DATA_HOME", "/data");
  const ScopedVariable blank("REELAY_MODELS", "");
  EXPECT_EQ(models_folder(), "/data/reelay/models");
  const ScopedVariable named("REELAY_MODELS", "/elsewhere");
  EXPECT_EQ(model_path(face_model()), "/elsewhere/face_detection_yunet_2023mar.onnx");
}

TEST(Models, ThatAreMissingOrNoModelsAreErrorsThatSayWhatToDo) {
  const EmptyModelsFolder folder;
  for (const ModelFile& model : model_files()) {
    EXPECT_EQ(state_of(model), ModelState::missing);
    expect_unusable(model, "is missing");
    replace_file(model_path(model), "<html>Please sign in to this network</html>");
    EXPECT_EQ(state_of(model), ModelState::damaged);
    expect_unusable(model, "it is not a");
    replace_file(model_path(model), std::string(2 << 20, 'x'));
    expect_unusable(model, "larger than the limit");
  }
}

TEST(Models, ThePersonModelHasItsLayers) {
  SKIP_WITHOUT_MODELS();
  const auto network = load_model(person_model());
  EXPECT_EQ(network->input_size, (Size{256, 144}));
  EXPECT_EQ(count_of(*network, NetworkLayer::Kind::convolution), 43);
  EXPECT_EQ(count_of(*network, NetworkLayer::Kind::depthwise), 11);
  EXPECT_EQ(count_of(*network, NetworkLayer::Kind::transposed), 1);
  EXPECT_EQ(count_of(*network, NetworkLayer::Kind::mean), 10);
  ASSERT_EQ(network->outputs.size(), 1);
  EXPECT_EQ(network->channels_of(network->outputs[0].tensor), 1);
}

TEST(Models, TheFaceModelHasItsLayers) {
  SKIP_WITHOUT_MODELS();
  const auto network = load_model(face_model());
  EXPECT_EQ(count_of(*network, NetworkLayer::Kind::convolution), 27);
  EXPECT_EQ(count_of(*network, NetworkLayer::Kind::depthwise), 26);
  std::map<std::string, int> channels;
  for (const auto& [name, tensor] : network->outputs) channels[name] = network->channels_of(tensor);
  for (const std::string stride : {"8", "16", "32"}) {
    EXPECT_EQ(channels["cls_" + stride], 1);
    EXPECT_EQ(channels["obj_" + stride], 1);
    EXPECT_EQ(channels["bbox_" + stride], 4);
  }
}

TEST(Models, WithOneWrongWeightOrCutShortAreRefused) {
  SKIP_WITHOUT_MODELS();
  for (const ModelFile& model : model_files()) {
    std::string bytes = bytes_of(model);
    const EmptyModelsFolder folder;
    replace_file(model_path(model), bytes.substr(0, bytes.size() / 2));
    expect_unusable(model, model.file.ends_with("onnx") ? "not a whole one" : "cut short");
    bytes[bytes.size() / 2] ^= 1;
    replace_file(model_path(model), bytes);
    expect_unusable(model, "SHA-256");
  }
}

TEST(Models, AreReadOnceAndOutliveTheirFile) {
  SKIP_WITHOUT_MODELS();
  const std::string bytes = bytes_of(face_model());
  const EmptyModelsFolder folder;
  replace_file(model_path(face_model()), bytes);
  const auto network = load_model(face_model());
  EXPECT_EQ(load_model(face_model()), network);
  std::filesystem::remove(model_path(face_model()));
  EXPECT_EQ(load_model(face_model()), network);
  replace_file(model_path(face_model()), "changed");
  expect_unusable(face_model(), "it is not an ONNX file");
}

}  // namespace
}  // namespace reelay

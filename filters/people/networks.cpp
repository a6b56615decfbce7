#include "filters/people/networks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/memo.hpp"
#include "filters/color/conversion.hpp"
#include "filters/core/network/program.hpp"
#include "filters/people/find_faces_routine.hpp"
#include "filters/people/models.hpp"
#include "filters/resize/interpolation.hpp"
#include "filters/tonemap/tonemap.hpp"

namespace reelay {
namespace {

constexpr std::array face_strides{8, 16, 32};

/// The picture in that size, with RGB from 0 to `white`.
Thumbnail thumbnail_of(PassList& passes, const Picture& picture, Size size, int white) {
  const FrameFormat& from = picture.format;
  Thumbnail small{picture};
  FrameFormat& to = small.picture.format;
  to.size = size;
  to.pixels.chroma_step = {1, 1};
  to.pixels.alpha = false;
  const auto weights = [](SampleGrid grid, int pixels, int new_pixels) {
    return interpolation_weights(Interpolation::bilinear,
                                 map_axis(grid, {new_pixels}, static_cast<double>(pixels) / new_pixels));
  };
  for (int c = 0; c < to.pixels.components(); ++c) {
    const Resample shrink{picture.planes[c], weights(grid_across(from, c), from.size.width, size.width),
                          weights(grid_down(from, c), from.size.height, size.height)};
    small.picture.planes[c] = passes.add("shrink", shrink, {size, to.pixels.max_code(), true});
  }
  const Picture sdr = tone_mapped(passes, small.picture);
  const ColorRows decode = rows_of(decoding(sdr.format));
  const auto scale = static_cast<float>(white);
  for (int c = 0; c < 3; ++c) {
    Mix mix{sdr.planes[0], {}, {.gain = decode[c][0] * scale, .offset = decode[c][3] * scale}};
    for (int s = 1; s < sdr.format.pixels.components(); ++s) {
      if (decode[c][s] != 0) mix.others.push_back({sdr.planes[s], decode[c][s] * scale});
    }
    small.rgb[c] = passes.add("color", mix, {size, white, true});
  }
  return small;
}

[[noreturn]] void refuse_model(const ModelFile& model, std::string_view cause) {
  throw Error(Fault::input, fmt::format("cannot use {}: {}; `reelay models get` brings the right file",
                                        (models_folder() / model.file).string(), cause));
}

/// A network is always asked for the same `outputs`. Programs are kept, since every edit plans again.
std::shared_ptr<const NetworkProgram> program_of(const ModelFile& model,
                                                 const std::shared_ptr<const Network>& network, Size input,
                                                 std::span<const std::string> outputs) {
  thread_local Memo<std::pair<std::shared_ptr<const Network>, Size>, std::shared_ptr<const NetworkProgram>, 6>
      programs;
  try {
    return programs.get({network, input}, [&] {
      return std::make_shared<const NetworkProgram>(compile_network(*network, input, outputs));
    });
  } catch (const Error& error) {
    refuse_model(model, error.what());
  }
}

Size with_long_side(int side, double aspect) {
  const auto shorter = [&](double share) { return std::max(1, static_cast<int>(std::lround(side * share))); };
  return aspect >= 1 ? Size{side, shorter(1 / aspect)} : Size{shorter(aspect), side};
}

/// Runs the detector at one size, and tells `decoder` where its results are.
PlaneRef add_detector(PassList& passes, const Picture& picture, Size size, int input,
                      routines::FindFaces& decoder) {
  std::vector<std::string> outputs;
  for (const int stride : face_strides) {
    for (const char* kind : {"cls", "obj", "bbox"}) outputs.push_back(fmt::format("{}_{}", kind, stride));
  }
  const Size padded{round_up(size.width, face_strides.back()), round_up(size.height, face_strides.back())};
  const auto program = program_of(face_model(), load_model(face_model()), padded, outputs);
  const OutputStep& results = program->outputs();
  if (results.count != routines::FindFaces::channels * std::ssize(face_strides))
    refuse_model(face_model(), "it has other outputs than YuNet");
  for (int i = 0; i < results.count; ++i) {
    const OutputChannel& channel = results.channels.at(i);
    const int level = i / routines::FindFaces::channels;
    const int stride = face_strides.at(level);
    if (channel.size() != Size{padded.width / stride, padded.height / stride})
      refuse_model(face_model(), "it has other outputs than YuNet");
    if (i % routines::FindFaces::channels != 0) continue;
    decoder.grids.at(input * face_strides.size() + level) = {
        input, channel.top, channel.size(), static_cast<float>(stride) / static_cast<float>(size.width),
        static_cast<float>(stride) / static_cast<float>(size.height)};
    decoder.cells += static_cast<int>(channel.size().area());
  }
  const auto [red, green, blue] = thumbnail_of(passes, picture, size, 255).rgb;
  return passes.add_network("face network", {program, {blue, green, red}});
}

}  // namespace

Thumbnail thumbnail_for_person(PassList& passes, const Picture& picture) {
  const Size size = picture.format.display_aspect() < 1 ? Size{144, 256} : Size{256, 144};
  return thumbnail_of(passes, picture, size, 1);
}

PlaneRef person_mask(PassList& passes, const Thumbnail& thumbnail) {
  const Size size = thumbnail.picture.format.size;
  const std::shared_ptr<const Network> network = load_model(person_model());
  if (network->outputs.size() != 1) refuse_model(person_model(), "it has more than a mask as its output");
  const auto program = program_of(person_model(), network, size, {&network->outputs[0].name, 1});
  if (program->results != size) refuse_model(person_model(), "its mask has another size than its input");
  return passes.add_network("person network", {program, {thumbnail.rgb.begin(), thumbnail.rgb.end()}});
}

PlaneRef find_faces(PassList& passes, const Picture& picture, int detail, float threshold) {
  routines::FindFaces decoder{.threshold = threshold};
  const double aspect = picture.format.display_aspect();
  // In a picture that is enlarged much, the detector takes the smears for faces.
  const Size size = picture.format.size;
  detail = std::min(detail, std::max(usual_detail, 2 * std::max(size.width, size.height)));
  std::vector<PlaneRef> results{add_detector(passes, picture, with_long_side(detail, aspect), 0, decoder)};
  // A face that fills the frame is then too large for the detector, so it also gets a small picture.
  if (detail > usual_detail)
    results.push_back(add_detector(passes, picture, with_long_side(usual_detail / 2, aspect), 1, decoder));
  return passes.add("find faces", Routine::of(decoder, results), record_plane<routines::FaceList>());
}

PlaneRef known_faces(PassList& passes, const Picture& picture, int detail, std::string_view user) {
  if (picture.faces) return *picture.faces;
  if (picture.faces_hidden)
    passes.note(
        fmt::format("{} cannot see the faces, since they are hidden already; put it before faces", user));
  return find_faces(passes, picture, detail, likely_face);
}

}  // namespace reelay

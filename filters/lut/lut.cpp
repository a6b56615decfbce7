#include "filters/lut/lut.hpp"

#include "filters/color/conversion.hpp"
#include "filters/lut/cube_file.hpp"
#include "filters/lut/lut_settings.hpp"

namespace reelay {
namespace {

std::array<std::array<float, 2>, 3> to_grid(const LutGrid& grid) {
  std::array<std::array<float, 2>, 3> lines{};
  for (int c = 0; c < 3; ++c) {
    const float gain = static_cast<float>(grid.size - 1) / (grid.most[c] - grid.least[c]);
    lines[c] = {gain, -grid.least[c] * gain};
  }
  return lines;
}

Picture add_lut(PassList& passes, const Step& step, const Picture& input) {
  const std::string path(step.choice("file"));
  if (path.empty()) {
    passes.note("lut has no file, so it changes nothing");
    return input;
  }
  const std::shared_ptr<const CubeFile> file = load_cube(path);
  const auto strength = static_cast<float>(step.number("strength"));
  if (strength == 0) return input;
  const LutSettings settings{file->curves.size, file->cube.size, to_grid(file->curves), to_grid(file->cube),
                             strength};
  // A table may give grey a colour.
  const PixelFormat& pixels = input.format.pixels;
  const Picture colored =
      pixels.model == Model::gray
          ? converted(passes, input, input.as({Model::yuv, pixels.depth, {1, 1}, pixels.alpha}))
          : input;
  return through_rgb(passes, colored, colored.format,
                     {"lut", PackedSettings::of(settings), {file, &file->values}, file->overshoots});
}

}  // namespace

FilterDescriptor lut_filter() {
  return {
      .name = "lut",
      .help = "Grades colours through a 1D or 3D look-up table",
      .example = "lut=look.cube",
      .parameters = {{"file", "As Resolve or Adobe write them, up to 129 entries a side", FileKind{".cube"},
                      "", true},
                     {"strength", "How far the colours go towards the table's", NumberKind{0, 1, 1}, 1.0}},
      .add_passes = add_lut};
}

}  // namespace reelay

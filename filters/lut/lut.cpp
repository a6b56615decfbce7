#include "filters/lut/lut.hpp"

#include <cmath>
#include <numeric>

#include "base/memo.hpp"
#include "filters/color/color_matrix.hpp"
#include "filters/color/conversion.hpp"
#include "filters/lut/cube_file.hpp"
#include "filters/lut/lut_luma_settings.hpp"

namespace reelay {
namespace {

LutSettings::Grid settings_of(const LutGrid& grid) {
  if (grid.size == 0) return {};
  const auto last = static_cast<float>(grid.size - 1);
  LutSettings::Grid settings{.furthest = last, .size = static_cast<float>(grid.size)};
  for (int c = 0; c < 3; ++c) {
    const float gain = last / (grid.most[c] - grid.least[c]);
    settings.to_position[c] = {gain, -grid.least[c] * gain};
  }
  return settings;
}

LutSettings::Grid cube_settings_of(const CubeFile& file) {
  LutSettings::Grid settings = settings_of(file.cube);
  settings.furthest = std::nextafter(settings.furthest, 0.0F);
  return settings;
}

std::shared_ptr<const ColorBody> body_for_luma(const std::shared_ptr<const CubeFile>& file,
                                               const FrameFormat& format) {
  const std::array<double, 3> gains = encoding(format).gain[0];
  using Key = std::pair<std::shared_ptr<const CubeFile>, std::array<double, 3>>;
  thread_local Memo<Key, std::shared_ptr<const ColorBody>, 2> made;
  return made.get({file, gains}, [&] {
    auto lumas = std::make_shared<std::vector<float>>(file->values.size() / floats_in_color);
    for (std::size_t i = 0; i < lumas->size(); ++i) {
      const float* color = &file->values[i * floats_in_color];
      (*lumas)[i] = static_cast<float>(std::inner_product(gains.begin(), gains.end(), color, 0.0) /
                                       (gains[0] + gains[1] + gains[2]));
    }
    return std::make_shared<const ColorBody>(
        ColorBody{"lut_luma", PackedSettings::of<LutLumaSettings>(cube_settings_of(*file)), lumas});
  });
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
  const LutSettings settings{settings_of(file->curves), cube_settings_of(*file), strength};
  // A table may give grey a colour.
  const PixelFormat& pixels = input.format.pixels;
  const Picture colored =
      pixels.model == Model::gray
          ? converted(passes, input, input.as({Model::yuv, pixels.depth, {1, 1}, pixels.alpha}))
          : input;
  ColorBody body{"lut", PackedSettings::of(settings), {file, &file->values}, file->overshoots};
  if (file->curves.size == 0 && strength == 1 && colored.format.pixels.chroma_step != Point{1, 1})
    body.for_luma = body_for_luma(file, colored.format);
  return through_rgb(passes, colored, colored.format, body);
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

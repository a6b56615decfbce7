#include "filters/core/picture/frame_format.hpp"

#include <fmt/core.h>

#include <array>

namespace reelay {
namespace {

std::string chroma_layout(Point step) {
  if (step.x == 2) return step.y == 2 ? "420" : "422";
  return step.y == 2 ? "440" : "444";
}

std::string siting_name(const ColorTags& color) {
  constexpr std::array across{"left", "centre", "right"};
  constexpr std::array down{"top ", "", "bottom "};
  return fmt::format("{}{}", down.at(static_cast<int>(color.siting_y)),
                     across.at(static_cast<int>(color.siting_x)));
}

std::string orientation_name(Orientation turn) {
  constexpr std::array names{"",
                             "mirrored",
                             "mirrored top to bottom",
                             "to turn 180 degrees",
                             "transposed",
                             "to turn 90 degrees clockwise",
                             "to turn 90 degrees anticlockwise",
                             "transposed and to turn 180 degrees"};
  return names.at((turn.transpose ? 4 : 0) + (turn.flip_y ? 2 : 0) + (turn.flip_x ? 1 : 0));
}

}  // namespace

Size FrameFormat::component_size(int component) const {
  if (!pixels.is_chroma(component)) return size;
  return {ceil_div(size.width, pixels.chroma_step.x), ceil_div(size.height, pixels.chroma_step.y)};
}

double FrameFormat::display_aspect() const {
  const double stored = pixel_aspect.value() * size.width / size.height;
  return orientation.transpose ? 1 / stored : stored;
}

Matrix default_matrix(Size size) {
  return size.width >= 1280 || size.height > 576 ? Matrix::bt709 : Matrix::bt601;
}

std::string to_string(Size size) { return fmt::format("{}x{}", size.width, size.height); }

std::string to_string(const PixelFormat& pixels) {
  const char* alpha = pixels.alpha ? "a" : "";
  std::string name = pixels.model == Model::yuv
                         ? fmt::format("yuv{}{}p", alpha, chroma_layout(pixels.chroma_step))
                         : fmt::format("{}{}", pixels.model == Model::rgb ? "rgb" : "gray", alpha);
  if (pixels.depth > 8) name += std::to_string(pixels.depth);
  if (pixels.packing == Packing::planar) return name;
  constexpr std::array packings{"",    "semi-planar", "YUYV", "UYVY", "RGB",
                                "BGR", "RGBA",        "BGRA", "ARGB", "ABGR"};
  return fmt::format("{} ({})", name, packings.at(static_cast<int>(pixels.packing)));
}

std::string to_string(Matrix matrix) {
  switch (matrix) {
    case Matrix::rgb: return "rgb";
    case Matrix::bt709: return "bt709";
    case Matrix::fcc: return "fcc";
    case Matrix::bt470bg:
    case Matrix::bt601: return "bt601";
    case Matrix::smpte240: return "smpte240";
    case Matrix::ycgco: return "ycgco";
    case Matrix::bt2020: return "bt2020";
  }
  return fmt::format("H.273 matrix {}", static_cast<int>(matrix));
}

std::string to_string(Range range) { return range == Range::full ? "full" : "limited"; }

std::string to_string(const FrameFormat& format) {
  const ColorTags& color = format.color;
  std::string text = fmt::format("{} {}", to_string(format.size), to_string(format.pixels));
  if (format.pixels.model == Model::yuv) text += ", " + to_string(color.matrix);
  text += fmt::format(", {} range", to_string(color.range));
  if (format.pixels.chroma_step != Point{1, 1}) text += fmt::format(", chroma {}", siting_name(color));
  if (color.is_hdr()) text += color.transfer == Transfer::pq ? ", HDR (PQ)" : ", HDR (HLG)";
  if (format.pixel_aspect.num != format.pixel_aspect.den) {
    text += fmt::format(", pixels {}:{}", format.pixel_aspect.num, format.pixel_aspect.den);
  }
  if (format.fields != FieldOrder::progressive) text += ", interlaced";
  if (format.orientation != Orientation{}) text += ", " + orientation_name(format.orientation);
  return text;
}

}  // namespace reelay

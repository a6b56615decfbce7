#include "filters/core/picture/chain_output.hpp"

namespace reelay {

Ratio RateChange::applied_to(Ratio input) const {
  if (fixed && factor == Ratio{}) return *fixed;
  const Ratio base = fixed.value_or(input);
  return reduced(std::int64_t{base.num} * factor.num, std::int64_t{base.den} * factor.den);
}

FrameFormat ChainOutput::as(const PixelFormat& pixels) const {
  FrameFormat result = format;
  result.pixels = pixels;
  ColorTags& color = result.color;
  if (pixels.model == Model::rgb) {
    color.matrix = Matrix::rgb;
    color.range = Range::full;
  } else if (format.pixels.model == Model::rgb) {
    color.matrix = matrix.value_or(default_matrix(format.size));
    color.range = range.value_or(Range::limited);
  } else if (color.matrix == Matrix::rgb) {  // Grey needs no matrix, so a file may give it this one.
    color.matrix = default_matrix(format.size);
  }
  if (format.pixels.chroma_step.x == 1) color.siting_x = ColorTags{}.siting_x;
  if (format.pixels.chroma_step.y == 1) color.siting_y = ColorTags{}.siting_y;
  return result;
}

}  // namespace reelay

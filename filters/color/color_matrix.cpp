#include "filters/color/color_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace reelay {
namespace {

using Matrix3 = std::array<std::array<double, 3>, 3>;

constexpr Matrix3 identity3{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Matrix3 from_luma_weights(double red, double blue) {
  const double green = 1 - red - blue;
  return {{{red, green, blue},
           {-red / (2 - 2 * blue), -green / (2 - 2 * blue), 0.5},
           {0.5, -green / (2 - 2 * red), -blue / (2 - 2 * red)}}};
}

/// From R, G and B between 0 and 1 to the format's components.
Matrix3 from_rgb(const FrameFormat& format) {
  if (format.pixels.model == Model::rgb) return identity3;
  switch (format.color.matrix) {
    case Matrix::rgb:  // Only grey has this tag, and any weights serve it.
    case Matrix::bt709: return from_luma_weights(0.2126, 0.0722);
    case Matrix::fcc: return from_luma_weights(0.30, 0.11);
    case Matrix::bt470bg:
    case Matrix::bt601: return from_luma_weights(0.299, 0.114);
    case Matrix::smpte240: return from_luma_weights(0.212, 0.087);
    case Matrix::ycgco: return {{{0.25, 0.5, 0.25}, {-0.25, 0.5, -0.25}, {0.5, 0, -0.5}}};
    case Matrix::bt2020: return from_luma_weights(0.2627, 0.0593);
  }
  throw Error(Fault::input, "cannot convert colours that use " + to_string(format.color.matrix));
}

Matrix3 inverse(const Matrix3& m) {
  const auto cofactor = [&](int row, int column) {
    const auto at = [&](int down, int across) { return m[(row + down) % 3][(column + across) % 3]; };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  };
  const double determinant = m[0][0] * cofactor(0, 0) + m[0][1] * cofactor(0, 1) + m[0][2] * cofactor(0, 2);
  Matrix3 result{};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) result[column][row] = cofactor(row, column) / determinant;
  }
  return result;
}

/// Between the two formats' components, before quantisation.
Matrix3 change_of_matrix(const FrameFormat& from, const FrameFormat& to) {
  const bool from_is_rgb = from.pixels.model == Model::rgb;
  if (from_is_rgb == (to.pixels.model == Model::rgb) &&
      (from_is_rgb || from.color.matrix == to.color.matrix)) {
    return identity3;
  }
  const Matrix3 back = inverse(from_rgb(from));
  const Matrix3 forth = from_rgb(to);
  Matrix3 result{};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      double sum = 0;
      for (int k = 0; k < 3; ++k) sum += forth[row][k] * back[k][column];
      result[row][column] = std::abs(sum - std::round(sum)) < 1e-9 ? std::round(sum) : sum;
    }
  }
  return result;
}

Matrix3 to_xyz(const Chromaticities& corners) {
  const auto xyz = [](double x, double y) { return std::array{x / y, 1.0, (1 - x - y) / y}; };
  Matrix3 matrix{};
  for (int c = 0; c < 3; ++c) {
    for (int row = 0; row < 3; ++row) matrix[row][c] = xyz(corners[c][0], corners[c][1])[row];
  }
  // Each primary is as strong as it takes for all three to add up to white.
  const Matrix3 back = inverse(matrix);
  const std::array white = xyz(0.3127, 0.3290);
  for (int c = 0; c < 3; ++c) {
    for (auto& row : matrix) row[c] *= std::inner_product(white.begin(), white.end(), back[c].begin(), 0.0);
  }
  return matrix;
}

FrameFormat rgb_format() { return {.pixels = PixelFormat::rgb(), .color = {Matrix::rgb, Range::full}}; }

ColorTransform scaling(double factor) { return {{{{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}}}}; }

/// A value v has the code `zero + v * scale`.
struct Quantisation {
  double zero = 0;
  double scale = 1;
};

Quantisation quantisation(const FrameFormat& format, int component) {
  const double unit = 1 << (format.pixels.depth - 8);
  const bool chroma = format.pixels.is_chroma(component);
  if (format.color.range == Range::full) return {chroma ? 128 * unit : 0, 1.0 * format.pixels.max_code()};
  return chroma ? Quantisation{128 * unit, 224 * unit} : Quantisation{16 * unit, 219 * unit};
}

}  // namespace

ColorTransform color_transform(const FrameFormat& from, const FrameFormat& to) {
  const Matrix3 matrix = change_of_matrix(from, to);
  ColorTransform transform;
  for (int c = 0; c < to.pixels.color_components(); ++c) {
    const Quantisation target = quantisation(to, c);
    transform.offset[c] = target.zero;
    for (int s = 0; s < from.pixels.color_components(); ++s) {
      const Quantisation source = quantisation(from, s);
      transform.gain[c][s] = matrix[c][s] * target.scale / source.scale;
      transform.offset[c] -= transform.gain[c][s] * source.zero;
    }
  }
  return transform;
}

ColorTransform followed_by(const ColorTransform& first, const ColorTransform& second) {
  const auto tidy = [](double value) {
    return std::abs(value - std::round(value)) < 1e-9 ? std::round(value) : value;
  };
  ColorTransform both;
  for (int c = 0; c < 3; ++c) {
    double offset = second.offset[c];
    for (int k = 0; k < 3; ++k) {
      for (int s = 0; s < 3; ++s) both.gain[c][s] += second.gain[c][k] * first.gain[k][s];
      offset += second.gain[c][k] * first.offset[k];
    }
    for (double& gain : both.gain[c]) gain = tidy(gain);
    both.offset[c] = tidy(offset);
  }
  return both;
}

ColorTransform change_of_primaries(const Chromaticities& from, const Chromaticities& to) {
  return followed_by({to_xyz(from)}, {inverse(to_xyz(to))});
}

ColorTransform decoding(const FrameFormat& format) {
  return followed_by(color_transform(format, rgb_format()), scaling(1.0 / 255));
}
ColorTransform encoding(const FrameFormat& format) {
  return followed_by(scaling(255), color_transform(rgb_format(), format));
}

float black_code(const FrameFormat& format, int component) {
  return static_cast<float>(quantisation(format, component).zero);
}

}  // namespace reelay

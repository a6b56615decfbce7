#pragma once

#include <cstdint>
#include <string>

#include <memory>
#include <optional>
#include <vector>
#include "filters/core/picture/geometry.hpp"

namespace reelay {

/// The components, in order, are Y Cb Cr, Y alone, or R G B. Alpha comes after them.
enum class Model : std::uint8_t { yuv, gray, rgb };

/// How components lie in memory. Samples above 8 bits are native 16-bit words.
enum class Packing : std::uint8_t {
  planar,       ///< A plane per component, in component order; values in the low bits.
  semi_planar,  ///< NV12, P010 and their kin: Y, then Cb and Cr in turn; values in the high bits.
  yuyv,
  uyvy,
  rgb,
  bgr,
  rgba,  ///< In this and the next three, the A slot is opaque padding when the format has no alpha.
  bgra,
  argb,
  abgr,
};

struct PixelFormat {
  Model model = Model::yuv;
  int depth = 8;            ///< 8 to 16 bits.
  Point chroma_step{2, 2};  ///< Luma pixels per chroma sample: 1 or 2. {1, 1} unless YUV.
  bool alpha = false;       ///< Straight, not premultiplied, and always full range.
  Packing packing = Packing::planar;

  static PixelFormat yuv(Point chroma_step, int depth = 8) { return {Model::yuv, depth, chroma_step}; }
  static PixelFormat gray(int depth = 8) { return {Model::gray, depth, {1, 1}}; }
  static PixelFormat rgb(int depth = 8, Packing packing = Packing::planar) {
    return {Model::rgb, depth, {1, 1}, false, packing};
  }

  int color_components() const { return model == Model::gray ? 1 : 3; }
  int components() const { return color_components() + (alpha ? 1 : 0); }
  bool is_chroma(int component) const { return model == Model::yuv && (component == 1 || component == 2); }
  int sample_bytes() const { return depth > 8 ? 2 : 1; }
  int max_code() const { return (1 << depth) - 1; }
  bool operator==(const PixelFormat&) const = default;
};

// The next three hold ITU-T H.273 code points, as FFmpeg's enums do. Codes without a name here pass through.
enum class Matrix : std::uint8_t {
  rgb = 0,
  bt709 = 1,
  fcc = 4,
  bt470bg = 5,
  bt601 = 6,
  smpte240 = 7,
  ycgco = 8,
  bt2020 = 9,
};
enum class Primaries : std::uint8_t { bt709 = 1, unspecified = 2, bt2020 = 9, p3 = 12 };
enum class Transfer : std::uint8_t { bt709 = 1, unspecified = 2, linear = 8, srgb = 13, pq = 16, hlg = 18 };

enum class Range : std::uint8_t { limited, full };

/// Where a chroma sample sits on the two luma pixels that it spans along one axis.
/// The value is its distance from the first, in half pixels.
enum class Siting : std::uint8_t { first = 0, center = 1, second = 2 };

struct ColorTags {
  Matrix matrix = Matrix::bt709;  ///< Never unknown: sources fill in `default_matrix`.
  Range range = Range::limited;
  Primaries primaries = Primaries::unspecified;
  Transfer transfer = Transfer::unspecified;
  Siting siting_x = Siting::first;
  Siting siting_y = Siting::center;
  int peak_nits = 0;  ///< Of HDR content, as its metadata has it; 0 when unknown.

  bool is_hdr() const { return transfer == Transfer::pq || transfer == Transfer::hlg; }
  bool operator==(const ColorTags&) const = default;
};

enum class FieldOrder : std::uint8_t { progressive, top_first, bottom_first };

struct JoinedFormats;

/// Everything about a picture but its pixels and its time.
struct FrameFormat {
  Size size;  ///< As stored, before `orientation`.
  PixelFormat pixels;
  ColorTags color;
  Ratio pixel_aspect;  ///< As stored, too.
  FieldOrder fields = FieldOrder::progressive;
  Orientation orientation;
  /// Of a frame that brings those of several inputs. Its address stays the same for as long as they do.
  std::shared_ptr<const JoinedFormats> joined;

  Size component_size(int component) const;
  /// Width over height as the viewer sees it.
  double display_aspect() const;
  bool operator==(const FrameFormat&) const = default;
};

struct JoinedFormats {
  static constexpr int max_inputs = 64;

  struct Input {
    FrameFormat format;
    FrameFormat first;  ///< See `ChainInput::first`.
  };

  std::vector<std::optional<Input>> inputs;  ///< Nothing for one that has yet to give a frame.
};

/// The matrix of untagged YUV, and of RGB that has to become YUV.
Matrix default_matrix(Size size);

std::string to_string(Size size);
std::string to_string(const PixelFormat& pixels);
std::string to_string(Matrix matrix);
std::string to_string(Range range);
std::string to_string(const FrameFormat& format);

}  // namespace reelay

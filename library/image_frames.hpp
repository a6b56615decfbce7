#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>

#include "filters/samples/samples.hpp"
#include "pipeline/cpu/workers.hpp"
#include "pipeline/frame.hpp"
#include "reelay/images.hpp"

// Between a caller's images and Reelay's frames.
namespace reelay {

/// "64 of 1920x1080 with 3 channels of uint8".
std::string to_string(const ImageShape& shape);

// These throw usage errors for what Reelay does not take.
void check_shape(const ImageShape& shape);
void check_image(const Image& image);
/// Also if it does not have that shape, or two of its samples share memory.
void check_output(const Image& image, const ImageShape& shape);

/// How pixels lie in a row: as a frame's do, or else as only `filters/samples` can read and write them.
using RowLayout = std::variant<Packing, ForeignSamples>;
RowLayout row_layout_of(const Image& image);

/// Of a frame that has such pictures.
FrameFormat format_of(const ImageShape& shape, const RowLayout& layout = Packing::planar);
/// Of its first picture. It shares the pixels, and owns nothing.
Frame frame_of(const Image& image);

Image picture_of(const Image& batch, std::size_t index);
/// One picture of that shape and order, with next to no gaps. It has no memory yet.
Image compact_like(const Image& image);

/// Whether its rows are pixels of three or four bytes, without gaps.
bool has_packed_bytes(const Image& image);

/// From its lowest byte to its highest.
std::span<std::byte> span_of(const Image& image);
bool overlap(const Image& first, const Image& second);

/// Between first pictures of one shape in host memory. One core needs longer for it than the GPU for a frame.
void copy_picture(const Image& from, const Image& to, Workers& workers);

}  // namespace reelay

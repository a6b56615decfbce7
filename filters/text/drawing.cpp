#include "filters/text/drawing.hpp"

#include <algorithm>

#include "filters/color/color_matrix.hpp"
#include "filters/color/conversion.hpp"

namespace reelay {
namespace {

using routines::Patch;

/// Both run from 0 to 1.
std::uint32_t patch_sample(float faded_code, float cover) {
  const auto half = [](float share) {
    return static_cast<std::uint32_t>(static_cast<int>(share * Patch::full + 0.5F));
  };
  return half(cover) << 16 | half(faded_code);
}

/// Boxes that hold all inks and do not overlap, so that two far apart cost nothing for the room between them.
std::vector<Box> clusters_of(std::span<const Ink> inks, const Box& area, const FrameFormat& format) {
  std::vector<Box> clusters;
  for (const Ink& ink : inks) {
    Box box = ink.box.shared_with(area).within(format.size);
    if (box.empty()) continue;
    box = box.aligned(format.pixels.chroma_step);
    const auto touches = [&](const Box& other) { return !other.shared_with(box).empty(); };
    for (auto other = clusters.begin();
         (other = std::ranges::find_if(clusters, touches)) != clusters.end();) {
      box = box.joined(*other);
      clusters.erase(other);
    }
    clusters.push_back(box);
  }
  return clusters;
}

/// Lays one component of an ink over `layer`, which covers `box`.
void spread_ink(const Ink& ink, const Box& seen, float value, const Box& box, std::span<float> layer) {
  const float scale = ink.opacity / 255;
  for (int y = seen.top; y < seen.bottom; ++y) {
    const std::uint8_t* stencil =
        ink.stencil + std::ptrdiff_t{y - ink.box.top} * ink.pitch + seen.left - ink.box.left;
    float* row = &layer[static_cast<std::size_t>(y - box.top) * box.width() + seen.left - box.left];
    for (int x = 0; x < seen.width(); ++x)
      row[x] += (value - row[x]) * (static_cast<float>(stencil[x]) * scale);
  }
}

}  // namespace

std::span<std::uint32_t> Drawing::add_patch(const Box& box, int component, bool has_rows) {
  const Point step{grid_across(format_, component).step, grid_down(format_, component).step};
  const Box own{box.left / step.x, box.top / step.y, ceil_div(box.right, step.x),
                ceil_div(box.bottom, step.y)};
  const std::size_t first = samples_.size();
  patches_.push_back({own, component, static_cast<int>(first), has_rows ? own.width() : 0});
  samples_.resize(first + (has_rows ? own.size().area() : own.width()));
  return std::span(samples_).subspan(first);
}

void Drawing::fill(const Box& box, const Rgb& color) {
  const std::array<float, 4> codes = codes_of(format_, color);
  for (int c = 0; c < format_.pixels.components(); ++c)
    std::ranges::fill(add_patch(box, c, false),
                      patch_sample(codes[c] / static_cast<float>(format_.pixels.max_code()), 1));
}

void Drawing::add(std::span<const Ink> inks, const Box& area) {
  for (const Box& box : clusters_of(inks, area, format_)) add_cluster(inks, box, area);
}

void Drawing::add_cluster(std::span<const Ink> inks, const Box& box, const Box& area) {
  const int colors = format_.pixels.color_components();
  const auto pixels = static_cast<std::size_t>(box.size().area());
  std::vector<float> layers((colors + 1) * pixels);
  const auto layer = [&](int c) { return std::span(layers).subspan(c * pixels, pixels); };
  for (const Ink& ink : inks) {
    const Box seen = ink.box.shared_with(area).shared_with(box);
    if (seen.empty()) continue;
    const std::array<float, 4> codes = codes_of(format_, ink.color);
    for (int c = 0; c <= colors; ++c)
      spread_ink(ink, seen, c == colors ? 1 : codes[c] / static_cast<float>(format_.pixels.max_code()), box,
                 layer(c));
  }
  for (int c = 0; c < format_.pixels.components(); ++c) {
    std::uint32_t* sample = add_patch(box, c, true).data();
    const Point step{grid_across(format_, c).step, grid_down(format_, c).step};
    const std::size_t below = static_cast<std::size_t>(step.y - 1) * box.width();
    const auto mean = [&](std::span<const float> of, std::size_t at) {
      return (of[at] + of[at + step.x - 1] + of[at + below] + of[at + below + step.x - 1]) / 4;
    };
    for (std::size_t row = 0; row < pixels; row += below + box.width()) {
      for (std::size_t at = row; at < row + box.width(); at += step.x)
        *sample++ = patch_sample(mean(layer(c), at), mean(layer(colors), at));
    }
  }
}

std::vector<std::byte> Drawing::packed() const {
  const routines::DrawingHeader header{static_cast<int>(patches_.size())};
  const std::size_t list_bytes = sizeof(header) + patches_.size() * sizeof(Patch);
  std::vector<Patch> patches = patches_;
  for (Patch& patch : patches) patch.first += static_cast<int>(list_bytes / sizeof(std::uint32_t));
  std::vector<std::byte> bytes;
  for (const std::span<const std::byte> part :
       {std::span<const std::byte>(std::as_bytes(std::span(&header, 1))), std::as_bytes(std::span(patches)),
        std::as_bytes(std::span(samples_))})
    bytes.insert(bytes.end(), part.begin(), part.end());
  return bytes;
}

Picture painted(PassList& passes, std::string_view label, const Picture& ground, MakePainter make_painter,
                bool still) {
  using routines::LayPatches;
  const PixelFormat& pixels = ground.format.pixels;
  const PlaneRef drawing = passes.drawn(std::move(make_painter), still);
  const std::vector<PlaneRef> alpha =
      pixels.alpha ? alpha_on_each_grid(passes, ground, false) : std::vector<PlaneRef>();
  Picture output = ground;
  for (int c = 0; c < pixels.components(); ++c) {
    const PlaneRef& plane = ground.planes[c];
    const LayPatches lay{c, static_cast<float>(pixels.max_code()), c < std::ssize(alpha)};
    std::vector<PlaneRef> inputs{plane, drawing};
    if (lay.has_alpha) inputs.push_back(alpha[c]);
    output.planes[c] =
        passes.add(label, Routine::of(lay, inputs, routines::teams_for(plane.size, LayPatches::part)),
                   {plane.size, pixels.max_code()});
  }
  return output;
}

}  // namespace reelay

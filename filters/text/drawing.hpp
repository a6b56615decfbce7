#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "filters/core/passes/pass_list.hpp"
#include "filters/core/picture/cues.hpp"
#include "filters/text/lay_patches_routine.hpp"

namespace reelay {

/// Red, green and blue from 0 to 255.
using Rgb = std::array<int, 3>;

/// One colour through a stencil.
struct Ink {
  Box box;  ///< In the frame; it may reach beyond.
  const std::uint8_t* stencil = nullptr;
  int pitch = 0;
  Rgb color{};
  float opacity = 1;
};

/// What a painter lays over frames of one format, in their codes and on their grids.
class Drawing {
 public:
  explicit Drawing(FrameFormat format) : format_(std::move(format)) {}

  /// `box` lies within the frame, and on whole chroma samples.
  void fill(const Box& box, const Rgb& color);

  /// Each lies over those before it. Nothing is drawn outside `area`.
  void add(std::span<const Ink> inks, const Box& area);

  /// Scaled to fill `place`, which lies within the frame.
  void add(const Sprite& sprite, const Box& place);

  /// As `LayPatches` reads it.
  Sheet packed(const Studio& studio) const;

 private:
  class Strip;
  /// Of subsampled chroma that is the same wherever there is ink, as for greys. It follows from the coverage.
  using EvenShares = std::array<std::optional<float>, 4>;

  std::array<float, 4> shares_of(const Rgb& color) const;
  /// Adds patches for a box on whole chroma samples. It is painted in strips, which stay in the cache.
  void compose(const Box& box, const EvenShares& even, const std::function<void(Strip&)>& paint);
  /// One for each component. Says where their samples begin.
  std::array<std::size_t, 4> add_patches(const Box& box);
  std::span<std::uint32_t> add_patch(const Box& box, int component, bool has_rows);

  FrameFormat format_;
  std::vector<routines::Patch> patches_;
  std::vector<std::uint32_t> samples_;
};

/// The picture with a painter's drawings over it.
Picture painted(PassList& passes, std::string_view label, const Picture& ground, MakePainter make_painter,
                bool still);

}  // namespace reelay

#include "filters/text/drawing.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "filters/color/conversion.hpp"
#include "filters/color/light.hpp"

namespace reelay {
namespace {

using routines::Patch;

/// From 0 to `Patch::full`. Twice as many of these as of floats fit into a vector.
using Level = std::uint16_t;

Level level_of(float share) { return static_cast<Level>(routines::rounded_code(share * Patch::full)); }

// GCC makes vectors of 16 bits of these only in this form, and only where it does not inline the loops.

Level towards(Level from, Level to, Level part) {
  const auto part_of = [part](Level whole) { return static_cast<Level>(std::uint32_t{whole} * part >> 16); };
  const auto between = static_cast<Level>(from - part_of(from) + part_of(to));
  return part == Patch::full ? to : between;
}

Level mean(Level one, Level other) { return static_cast<Level>((one + other + 1) / 2); }

Level mean_of_four(const Level* upper, const Level* lower) {
  const auto sum_of_two = [](const Level* pair) {
    std::uint32_t both = 0;
    std::memcpy(&both, pair, sizeof(both));
    return (both >> 16) + (both & Patch::full);
  };
  return static_cast<Level>((sum_of_two(upper) + sum_of_two(lower) + 2) / 4);
}

[[gnu::noinline]] void fade(const std::uint8_t* stencil, Level opacity, std::span<Level> covers) {
  for (std::size_t x = 0; x < covers.size(); ++x)
    covers[x] = towards(0, static_cast<Level>(stencil[x] * 0x101), opacity);
}

[[gnu::noinline]] void tint(Level* row, Level ink, std::span<const Level> covers) {
  for (std::size_t x = 0; x < covers.size(); ++x) row[x] = towards(row[x], ink, covers[x]);
}

std::uint32_t patch_sample(Level faded_code, Level cover) { return std::uint32_t{cover} << 16 | faded_code; }

/// For each colour component and then the coverage, from 0 to 1.
using Shares = std::array<float, 4>;

/// Of a layer in the `size` pixels from `corner` on.
Level mean_level(const Shares* corner, int pitch, Point size, int layer) {
  float sum = 0;
  for (int y = 0; y < 2; ++y) {
    for (int x = 0; x < size.x; ++x) sum += corner[y * (size.y - 1) * pitch + x][layer];
  }
  return level_of(sum / static_cast<float>(2 * size.x));
}

Point step_of(const FrameFormat& format, int component) {
  return {grid_across(format, component).step, grid_down(format, component).step};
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

}  // namespace

/// The rows of a box that share their chroma, with a sample of each colour component and of the coverage for
/// every pixel. Colours are faded by the coverage.
class Drawing::Strip {
 public:
  Strip(const Box& box, int colors)
      : box_(box), colors_(colors), samples_((colors + 1) * box.size().area()) {}

  const Box& box() const { return box_; }
  /// The coverage comes after the colours.
  Level* at(int layer, int x, int y) {
    return &samples_[(static_cast<std::size_t>(layer) * box_.height() + y - box_.top) * box_.width() + x -
                     box_.left];
  }

  /// A layer's row with one sample for every `step` pixels, in `means` unless it is there already.
  std::span<const Level> on_grid(int layer, int y, Point step, std::vector<Level>& means) {
    const Level* upper = at(layer, box_.left, y);
    if (step == Point{1, 1}) return {upper, upper + box_.width()};
    const Level* lower = at(layer, box_.left, y + step.y - 1);
    means.resize(box_.width() / step.x);
    if (step.x == 1) {
      for (std::size_t x = 0; x < means.size(); ++x) means[x] = mean(upper[x], lower[x]);
    } else {
      for (std::size_t x = 0; x < means.size(); ++x) means[x] = mean_of_four(upper + 2 * x, lower + 2 * x);
    }
    return means;
  }

  void move_down_and_clear() {
    box_ = box_.moved({0, box_.height()});
    std::ranges::fill(samples_, Level{0});
  }

  void spread(const Ink& ink, const Box& seen, const std::array<float, 4>& shares, const EvenShares& even) {
    const Level opacity = level_of(ink.opacity);
    covers_.resize(seen.width());
    for (int y = seen.top; y < seen.bottom; ++y) {
      const std::uint8_t* stencil =
          ink.stencil + std::ptrdiff_t{y - ink.box.top} * ink.pitch + seen.left - ink.box.left;
      fade(stencil, opacity, covers_);
      for (int layer = 0; layer <= colors_; ++layer) {
        if (!even[layer]) tint(at(layer, seen.left, y), level_of(shares[layer]), covers_);
      }
    }
  }

 private:
  Box box_;
  int colors_;
  std::vector<Level> samples_;
  std::vector<Level> covers_;
};

/// Of the highest code, for each colour component. After them comes 1.
std::array<float, 4> Drawing::shares_of(const Rgb& color) const {
  std::array<float, 4> shares = codes_of(format_, color);
  for (float& share : shares) share /= static_cast<float>(format_.pixels.max_code());
  shares[format_.pixels.color_components()] = 1;
  return shares;
}

std::span<std::uint32_t> Drawing::add_patch(const Box& box, int component, bool has_rows) {
  const Point step = step_of(format_, component);
  const Box own{box.left / step.x, box.top / step.y, ceil_div(box.right, step.x),
                ceil_div(box.bottom, step.y)};
  const std::size_t first = samples_.size();
  patches_.push_back({own, component, static_cast<int>(first), has_rows ? own.width() : 0});
  samples_.resize(first + (has_rows ? own.size().area() : own.width()));
  return std::span(samples_).subspan(first);
}

void Drawing::fill(const Box& box, const Rgb& color) {
  for (int c = 0; c < format_.pixels.components(); ++c)
    std::ranges::fill(add_patch(box, c, false), patch_sample(level_of(shares_of(color)[c]), Patch::full));
}

void Drawing::add(std::span<const Ink> inks, const Box& area) {
  std::vector<std::array<float, 4>> shares(inks.size());
  std::ranges::transform(inks, shares.begin(), [&](const Ink& ink) { return shares_of(ink.color); });
  EvenShares even;
  for (int c = 1; c <= 2 && format_.pixels.chroma_step.x == 2 && !inks.empty(); ++c) {
    const auto is_as_first = [&](const auto& other) { return other[c] == shares[0][c]; };
    if (std::ranges::all_of(shares, is_as_first)) even[c] = shares[0][c];
  }
  for (const Box& box : clusters_of(inks, area, format_)) {
    compose(box, even, [&](Strip& strip) {
      for (std::size_t i = 0; i < inks.size(); ++i) {
        if (const Box seen = inks[i].box.shared_with(area).shared_with(strip.box()); !seen.empty())
          strip.spread(inks[i], seen, shares[i], even);
      }
    });
  }
}

void Drawing::add(const Sprite& sprite, const Box& place) {
  constexpr int points = 4;  // Along each side of a pixel.
  std::array<Shares, 256> palette{};
  std::ranges::transform(sprite.palette, palette.begin(), [&](std::uint32_t color) {
    const auto part = [&](int shift) { return static_cast<int>(color >> shift & 255); };
    std::array<float, 4> shares = shares_of({part(16), part(8), part(0)});
    for (float& share : shares) share *= static_cast<float>(part(24)) / (255 * points * points);
    return shares;
  });
  const auto sources = [](int pixels, int samples) {
    std::vector<std::size_t> places(static_cast<std::size_t>(pixels) * points);
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = (2 * i + 1) * samples / (2 * places.size());
    return places;
  };
  const std::vector<std::size_t> columns = sources(place.width(), sprite.size.width);
  const std::vector<std::size_t> rows = sources(place.height(), sprite.size.height);
  const Box box = place.aligned(format_.pixels.chroma_step);
  const int strip_height = format_.pixels.chroma_step.y;
  std::array<std::size_t, 4> next = add_patches(box);
  std::vector<Shares> strip;
  for (int top = box.top; top < box.bottom; top += strip_height) {
    strip.assign(static_cast<std::size_t>(box.width()) * strip_height, {});
    const Box seen = place.shared_with({box.left, top, box.right, top + strip_height});
    for (int y = seen.top; y < seen.bottom; ++y) {
      for (int x = seen.left; x < seen.right; ++x) {
        Shares& sum = strip[(y - top) * box.width() + x - box.left];
        for (int i = 0; i < points * points; ++i) {
          const Shares& color =
              palette[sprite.indexes[rows[(y - place.top) * points + i / points] * sprite.size.width +
                                     columns[(x - place.left) * points + i % points]]];
          std::ranges::transform(sum, color, sum.begin(), std::plus());
        }
        for (float& share : sum) share = std::min(share, 1.0F);
      }
    }
    for (int c = 0; c < format_.pixels.components(); ++c) {
      const Point step = step_of(format_, c);
      for (int y = 0; y < strip_height; y += step.y) {
        for (int x = 0; x < box.width(); x += step.x) {
          const auto level = [&](int layer) {
            return mean_level(&strip[y * box.width() + x], box.width(), step, layer);
          };
          samples_[next[c]++] = patch_sample(level(c), level(format_.pixels.color_components()));
        }
      }
    }
  }
}

std::array<std::size_t, 4> Drawing::add_patches(const Box& box) {
  std::array<std::size_t, 4> firsts{};
  samples_.reserve(samples_.size() + format_.pixels.components() * box.size().area());
  for (int c = 0; c < format_.pixels.components(); ++c) {
    firsts[c] = samples_.size();
    add_patch(box, c, true);
  }
  return firsts;
}

void Drawing::compose(const Box& box, const EvenShares& even, const std::function<void(Strip&)>& paint) {
  const PixelFormat& pixels = format_.pixels;
  std::array<std::size_t, 4> next = add_patches(box);
  Strip strip({box.left, box.top, box.right, box.top + pixels.chroma_step.y}, pixels.color_components());
  std::vector<Level> color_means;
  std::vector<Level> cover_means;
  for (; strip.box().top < box.bottom; strip.move_down_and_clear()) {
    paint(strip);
    for (int c = 0; c < pixels.components(); ++c) {
      const Point step = step_of(format_, c);
      for (int y = strip.box().top; y < strip.box().bottom; y += step.y) {
        const std::span<const Level> cover = strip.on_grid(pixels.color_components(), y, step, cover_means);
        if (even[c]) {
          color_means.assign(cover.size(), 0);
          tint(color_means.data(), level_of(*even[c]), cover);
        }
        const std::span<const Level> colors = even[c] ? color_means : strip.on_grid(c, y, step, color_means);
        std::uint32_t* samples = &samples_[next[c]];
        for (std::size_t x = 0; x < cover.size(); ++x) samples[x] = patch_sample(colors[x], cover[x]);
        next[c] += cover.size();
      }
    }
  }
}

Sheet Drawing::packed(const Studio& studio) const {
  const routines::DrawingHeader header{static_cast<int>(patches_.size())};
  const std::size_t list_bytes = sizeof(header) + patches_.size() * sizeof(Patch);
  std::vector<Patch> patches = patches_;
  for (Patch& patch : patches) patch.first += static_cast<int>(list_bytes / sizeof(std::uint32_t));
  Sheet sheet = studio.take_sheet(list_bytes + std::span(samples_).size_bytes());
  std::byte* next = sheet.memory.get();
  for (const std::span<const std::byte> part :
       {std::span<const std::byte>(std::as_bytes(std::span(&header, 1))), std::as_bytes(std::span(patches)),
        std::as_bytes(std::span(samples_))})
    next = std::copy(part.begin(), part.end(), next);
  return sheet;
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

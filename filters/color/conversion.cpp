#include "filters/color/conversion.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "filters/color/color_matrix.hpp"
#include "filters/resize/interpolation.hpp"

namespace reelay {
namespace {

constexpr std::string_view color_label = "color";

Point siting_of(const ColorTags& color) {
  return {static_cast<int>(color.siting_x), static_cast<int>(color.siting_y)};
}

/// Component `source` of the picture, on the grid that component `target` has in `to`.
PlaneRef regridded(PassList& passes, const Picture& input, int source, const FrameFormat& to, int target,
                   bool exact) {
  const auto weights = [](SampleGrid old_grid, SampleGrid new_grid) {
    return interpolation_weights(Interpolation::bilinear, map_axis(old_grid, new_grid));
  };
  return passes.resample(color_label,
                         {.input = input.planes[source],
                          .x = weights(grid_across(input.format, source), grid_across(to, target)),
                          .y = weights(grid_down(input.format, source), grid_down(to, target)),
                          .regrids = true},
                         exact);
}

Picture flattened(PassList& passes, const Picture& input) {
  passes.note("the output has no alpha channel, so transparent parts are shown over black");
  Picture output = premultiplied(passes, input);
  output.format.pixels.alpha = false;
  return output;
}

/// Makes the components of one format from those of another.
class Converter {
 public:
  Converter(PassList& passes, std::string_view label, const Picture& input, const FrameFormat& to,
            const ColorTransform& transform)
      : passes_(passes), label_(label), input_(input), to_(to), transform_(transform) {}

  PlaneRef color(int c) {
    std::vector<int> sources;
    for (int s = 0; s < 3; ++s) {
      if (transform_.gain[c][s] != 0) sources.push_back(s);
    }
    const auto offset = static_cast<float>(transform_.offset[c]);
    if (sources.empty())
      return constant(c, std::clamp(std::round(offset), 0.0F, static_cast<float>(to_.pixels.max_code())));
    const auto gain = [&](int s) { return static_cast<float>(transform_.gain[c][s]); };
    const int own = sources[0];
    if (sources.size() == 1 && gain(own) == 1 && offset == 0 && same_depth()) {
      return regridded(passes_, input_, own, to_, c, false);
    }

    Mix mix{on_grid_of(c, own), {}, {.gain = gain(own), .offset = offset}};
    // The common case of 4:2:0 or 4:2:2 to luma or RGB needs no planes of interpolated chroma.
    const Point step = input_.format.pixels.chroma_step;
    const bool interpolates = own == 0 && sources.size() > 1 && step.x == 2 && !is_subsampled(c);
    if (interpolates) {
      mix.step = step;
      mix.siting = siting_of(input_.format.color);
    }
    for (const int s : std::span(sources).subspan(1)) {
      mix.others.push_back({interpolates ? input_.planes[s] : on_grid_of(c, s), gain(s)});
    }
    return passes_.add(label_, mix, result(c));
  }

  PlaneRef alpha() {
    const PixelFormat& from = input_.format.pixels;
    const int c = to_.pixels.color_components();
    const auto opaque = static_cast<float>(to_.pixels.max_code());
    if (!from.alpha) return constant(c, opaque);
    const PlaneRef& plane = input_.planes[from.color_components()];
    if (same_depth()) return plane;
    return passes_.add(label_, Mix{plane, {}, {.gain = opaque / static_cast<float>(from.max_code())}},
                       result(c));
  }

 private:
  bool same_depth() const { return input_.format.pixels.depth == to_.pixels.depth; }
  bool is_subsampled(int c) const { return to_.pixels.is_chroma(c) && to_.pixels.chroma_step != Point{1, 1}; }
  Plane result(int c) const { return {to_.component_size(c), to_.pixels.max_code()}; }
  PlaneRef constant(int c, float code) { return passes_.add(label_, Copy{.fill = code}, result(c)); }

  /// Made once for all components that share the grid.
  PlaneRef on_grid_of(int c, int source) {
    const auto [entry, is_new] = regridded_.try_emplace({source, is_subsampled(c)});
    if (is_new) entry->second = regridded(passes_, input_, source, to_, c, true);
    return entry->second;
  }

  PassList& passes_;
  std::string_view label_;
  const Picture& input_;
  const FrameFormat& to_;
  ColorTransform transform_;
  std::map<std::pair<int, bool>, PlaneRef> regridded_;
};

}  // namespace

ColorRows rows_of(const ColorTransform& transform) {
  ColorRows rows{};
  for (int c = 0; c < 3; ++c) {
    for (int s = 0; s < 3; ++s) rows[c][s] = static_cast<float>(transform.gain[c][s]);
    rows[c][3] = static_cast<float>(transform.offset[c]);
  }
  return rows;
}

std::vector<PlaneRef> alpha_on_each_grid(PassList& passes, const Picture& input, bool exact) {
  const int alpha = input.format.pixels.color_components();
  std::vector<PlaneRef> planes{input.planes[alpha]};
  if (alpha > 1) planes.insert(planes.end(), 2, regridded(passes, input, alpha, input.format, 1, exact));
  return planes;
}

Picture premultiplied(PassList& passes, const Picture& input) {
  const FrameFormat& format = input.format;
  const std::vector<PlaneRef> opacity = alpha_on_each_grid(passes, input, true);
  Picture output = input;
  for (int c = 0; c < format.pixels.color_components(); ++c) {
    const Mix fade{input.planes[c],
                   {{opacity[c], 1 / static_cast<float>(format.pixels.max_code())}},
                   {.kind = MixRule::Kind::fade, .offset = black_code(format, c)}};
    output.planes[c] = passes.add(color_label, fade, {input.planes[c].size, format.pixels.max_code()});
  }
  return output;
}

Picture converted(PassList& passes, const Picture& input, const FrameFormat& target) {
  const Picture source = input.format.pixels.alpha && !target.pixels.alpha ? flattened(passes, input) : input;
  Picture output = source;
  output.format.pixels = target.pixels;
  output.format.pixels.packing = Packing::planar;
  output.format.color = target.color;
  Converter converter(passes, color_label, source, output.format,
                      color_transform(source.format, output.format));
  const int colors = target.pixels.color_components();
  for (int c = 0; c < colors; ++c) output.planes[c] = converter.color(c);
  if (target.pixels.alpha) output.planes[colors] = converter.alpha();
  return output;
}

Picture transformed(PassList& passes, std::string_view label, const Picture& input,
                    const ColorTransform& transform) {
  Picture output = input;
  Converter converter(passes, label, input, input.format, transform);
  for (int c = 0; c < input.format.pixels.color_components(); ++c) output.planes[c] = converter.color(c);
  return output;
}

Picture through_rgb(PassList& passes, const Picture& input, const FrameFormat& target,
                    const ColorBody& body) {
  Picture output = input;
  output.format = target;
  const int colors = target.pixels.color_components();
  const int max_code = target.pixels.max_code();
  Recolor recolor{.coding = {.step = target.pixels.chroma_step,
                             .siting = siting_of(target.color),
                             .decode = rows_of(decoding(input.format)),
                             .encode = rows_of(encoding(target)),
                             .max_code = static_cast<float>(max_code),
                             .dithers = body.wants_dither},
                  .bodies = {body},
                  .outputs = colors};
  for (int c = 0; c < 3; ++c) recolor.inputs.push_back(input.planes[std::min(c, colors - 1)]);
  std::ranges::copy(passes.add_recolor(body.name, recolor), output.planes.begin());
  if (target.pixels.alpha) output.planes[colors] = Converter(passes, body.name, input, target, {}).alpha();
  return output;
}

}  // namespace reelay

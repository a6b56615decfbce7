#include "filters/grid/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <functional>
#include <numeric>
#include "base/error.hpp"
#include "filters/color/color_matrix.hpp"
#include "filters/framing.hpp"
#include "filters/grid/join_cells_routine.hpp"
#include "filters/overlay/layer.hpp"
#include "filters/resize/resize.hpp"
#include "filters/text/typesetter.hpp"

namespace reelay {
namespace {

struct GridCell {
  Box box;
  std::string label;  ///< Empty for none.
  bool has_picture = false;
};

/// Writes the labels, and covers the cells that have no signal.
class GridPainter final : public Painter {
 public:
  GridPainter(std::vector<GridCell> cells, FrameFormat format)
      : cells_(std::move(cells)), format_(std::move(format)) {}

  std::optional<Sheet> paint(const FrameTimes& times, const Studio& studio) override {
    if (std::exchange(drawn_for_, times.without_signal) == times.without_signal) return std::nullopt;
    Drawing drawing(format_);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const auto& [box, label, has_picture] = cells_[i];
      const int size = std::max(std::min(box.height() / 12, box.width() / 16), 10);
      if (!has_picture || (times.without_signal >> i & 1) != 0) {
        drawing.fill(box, {24, 24, 24});
        write({.text = "no signal",
               .area = box,
               .anchor = {{1, 1}},
               .size = size * 3 / 2,
               .color = {160, 160, 160}},
              drawing);
      }
      if (!label.empty())
        write({.text = label, .area = box, .anchor = {{0, 2}}, .size = size, .box = Rgb{}}, drawing);
    }
    return drawing.packed(studio);
  }

 private:
  void write(const Caption& caption, Drawing& drawing) {
    if (!typesetter_) {
      std::string labels;
      for (const GridCell& cell : cells_) labels += cell.label;
      typesetter_.emplace(format_.pixel_aspect, labels);
    }
    typesetter_->draw(caption, drawing);
  }

  std::vector<GridCell> cells_;
  FrameFormat format_;
  std::optional<Typesetter> typesetter_;
  std::optional<std::uint64_t> drawn_for_;
};

/// Row by row. Edges between cells are even, so that chroma keeps its siting.
std::vector<Box> cell_boxes(Size size, int count, int columns) {
  const int rows = ceil_div(count, columns);
  if (size.width < 2 * columns || size.height < 2 * rows) {
    throw Error(Fault::usage, fmt::format("grid: {} is too small for {} columns and {} rows", to_string(size),
                                          columns, rows));
  }
  const auto edge = [](int pixels, int index, int parts) {
    return index == parts ? pixels : pixels / 2 * index / parts * 2;
  };
  std::vector<Box> boxes(count);
  for (int i = 0; i < count; ++i) {
    boxes[i] = {edge(size.width, i % columns, columns), edge(size.height, i / columns, rows),
                edge(size.width, i % columns + 1, columns), edge(size.height, i / columns + 1, rows)};
  }
  return boxes;
}

/// The first picture's, with colour and without alpha.
FrameFormat grid_format(const FrameFormat& first, Size size) {
  FrameFormat format{.size = size, .pixels = first.pixels, .color = first.color};
  format.pixels.alpha = false;
  if (first.pixels.model != Model::gray) return format;
  return ChainOutput{format}.as(PixelFormat::yuv({2, 2}, first.pixels.depth));
}

/// Some of the grid: a picture, or several side by side.
struct GridPart {
  Point corner;
  Picture picture;
};

GridPart joined_parts(PassList& passes, std::span<const GridPart> parts, const Box& box, FrameFormat format) {
  using routines::JoinCells;
  format.size = box.size();
  GridPart whole{{box.left, box.top}, {{format}}};
  for (int c = 0; c < format.pixels.components(); ++c) {
    JoinCells join{.fill = static_cast<int>(black_code(format, c))};
    std::vector<PlaneRef> planes;
    for (const auto& [corner, picture] : parts) {
      join.corners.at(join.count++) = {(corner.x - box.left) / grid_across(format, c).step,
                                       (corner.y - box.top) / grid_down(format, c).step};
      planes.push_back(picture.planes[c]);
    }
    const Size size = format.component_size(c);
    whole.picture.planes[c] =
        passes.add("grid", Routine::of(join, planes, routines::teams_for(size, JoinCells::part)),
                   {size, format.pixels.max_code()});
  }
  return whole;
}

/// A routine takes few planes, so more are joined in groups first: of whole rows, and then within a row.
GridPart joined_in(PassList& passes, std::span<const GridPart> parts, std::span<const Box> cells,
                   const Box& box, const FrameFormat& format) {
  if (parts.size() <= max_routine_inputs) return joined_parts(passes, parts, box, format);
  const bool has_rows = cells.front().top != cells.back().top;
  std::vector<GridPart> groups;
  for (std::size_t begin = 0; begin < parts.size();) {
    std::size_t end = std::min(begin + ceil_div<std::size_t>(parts.size(), max_routine_inputs), parts.size());
    while (has_rows && end < parts.size() && cells[end].top == cells[end - 1].top) ++end;
    if (begin == 0 && end == parts.size())
      end = std::ranges::find(cells, cells.back().top, &Box::top) - cells.begin();
    const std::span<const Box> own = cells.subspan(begin, end - begin);
    groups.push_back(joined_in(passes, parts.subspan(begin, end - begin), own,
                               std::accumulate(own.begin(), own.end(), own[0], std::mem_fn(&Box::joined)),
                               format));
    begin = end;
  }
  return joined_parts(passes, groups, box, format);
}

Picture join_in_grid(PassList& passes, const Step& step, std::span<const std::optional<Picture>> inputs) {
  const auto count = static_cast<int>(inputs.size());
  const int columns =
      step.integer("columns") > 0 ? step.integer("columns") : static_cast<int>(std::ceil(std::sqrt(count)));
  const Picture& first = std::ranges::find_if(inputs, &std::optional<Picture>::has_value)->value();
  const Size size =
      with_both_sides(step.size("size"), first.format.display_aspect() * columns / ceil_div(count, columns));
  const FrameFormat format = grid_format(first.format, size);
  std::vector<GridCell> cells;
  std::vector<GridPart> parts;
  std::vector<Box> filled;
  RateChange rate = first.rate;
  for (const Box& box : cell_boxes(size, count, columns)) {
    const std::optional<Picture>& input = inputs[cells.size()];
    cells.push_back({box,
                     step.choice("labels") == "on" ? passes.slate(static_cast<int>(cells.size())).name : "",
                     input.has_value()});
    if (!input) continue;
    if (input->rate != RateChange{}) rate = input->rate;
    const Size inside = size_inside(box.size(), input->format.display_aspect());
    const Point margin = centred_corner(inside, box.size());
    parts.push_back({{box.left + margin.x, box.top + margin.y},
                     in_colors_of(passes, resized(passes, *input, inside), format, format.pixels)});
    filled.push_back(box);
  }
  Picture grid = joined_in(passes, parts, filled, {0, 0, size.width, size.height}, format).picture;
  grid.rate = rate;
  grid.faces_hidden = first.faces_hidden;
  if (const auto trouble = trouble_with_font(usual_font)) passes.note(*trouble);
  return painted(passes, "labels", grid, [=] { return std::make_unique<GridPainter>(cells, format); }, false);
}

Picture add_grid(PassList& passes, const Step& step, const Picture& input) {
  return join_in_grid(passes, step, std::array{std::optional(input)});
}

}  // namespace

FilterDescriptor grid_filter() {
  return {
      .name = "grid",
      .help = "Lays out all inputs in one picture; the filters before it run on each",
      .example = "grid=1920x1080:labels=on",
      .parameters = {{"size", "WxH; with one side left out, cells have the first input's shape", SizeKind{},
                      Size{1920, 1080}, true},
                     {"columns", "0 is the square root of the inputs' number, rounded up",
                      NumberKind{0, JoinedFormats::max_inputs, 8, true}, 0.0},
                     {"labels", "Writes each input's name in its cell", ChoiceKind{{"off", "on"}}, "off"}},
      .add_passes = add_grid,
      .join = join_in_grid,
      .takes_any_size = true,
      .keeps_apostrophes = true};
}

}  // namespace reelay

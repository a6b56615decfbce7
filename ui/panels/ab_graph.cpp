#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "ui/panels/ab_parts.hpp"
#include "ui/widgets/controls.hpp"

namespace reelay::ui {
namespace {

constexpr Color copy_ink = hex_color(0x7FB2FF);

/// A node stands one column to the right of the last that it waits for.
std::vector<Box> lay_out_nodes(const GraphOutline& graph, const Box& area) {
  std::vector<Point> cells;
  std::vector<int> column_sizes;
  std::vector<float> shares;  // Of the width. A network keeps its label where others have no room for one.
  for (const GraphNode& node : graph) {
    int column = 0;
    for (const std::size_t earlier : node.after) column = std::max(column, cells.at(earlier).x + 1);
    if (column == std::ssize(column_sizes)) {
      column_sizes.push_back(0);
      shares.push_back(1);
    }
    if (node.kernels > 1) shares[column] = 4;
    cells.push_back({column, column_sizes[column]++});
  }
  const float pitch = area.width() / std::reduce(shares.begin(), shares.end());
  const float line = std::min(area.height() / static_cast<float>(std::ranges::max(column_sizes)), 64_dp);
  std::vector<Box> boxes;
  for (const Point cell : cells) {
    const float from_middle = static_cast<float>(cell.y) - static_cast<float>(column_sizes[cell.x] - 1) / 2;
    const Vec size{std::clamp(pitch * (shares[cell.x] - 0.18F), 1.0F, 170_dp), std::max(line - 6_dp, 2.0F)};
    const Vec center{
        area.min.x + std::reduce(shares.begin(), shares.begin() + cell.x, shares[cell.x] / 2) * pitch,
        area.center().y + from_middle * line};
    boxes.push_back(Box::around(center, size).rounded());
  }
  return boxes;
}

/// As many of its first words as fit. The tip has all.
std::string_view words_within(std::string_view text, float width) {
  while (text_width(text, Font::small) > width) {
    const std::size_t end = text.find_last_not_of(" +,", text.rfind(' '));
    text = text.find(' ') == std::string_view::npos ? "" : text.substr(0, end + 1);
  }
  return text;
}

void draw_node(const GraphNode& node, const Box& box) {
  const bool kernel = node.kind == GraphNode::Kind::kernel;
  std::string name = to_string(node.kind);
  std::string detail = node.label;
  if (kernel) {
    const std::size_t comma = node.label.rfind(", ");
    name = node.label.substr(0, comma);
    detail = comma == std::string::npos ? "" : node.label.substr(comma + 2);
  }
  const Color ink = kernel ? palette::accent : copy_ink;
  const bool labelled =
      box.width() >= 44_dp && box.height() >= 16_dp && !words_within(name, box.width() - 6_dp).empty();
  fill(box, palette::panel, 5_dp);
  fill(box, with_alpha(ink, labelled ? 36 : 150), 5_dp);
  tip_over(box, fmt::format("{} node: {}\n{}", kernel ? "Kernel" : "Memcpy", name, detail));
  if (!labelled) return;
  const float line = 16_dp;
  const Box area = box.inset(3_dp, 0);
  std::vector<std::string> lines{name, detail};
  const std::size_t joint = name.rfind(" + ");
  if (text_width(name, Font::small) > area.width() && joint != std::string::npos && area.height() >= 3 * line)
    lines = {name.substr(0, joint), name.substr(joint + 1), detail};
  if (area.height() < 2 * line) lines = {name};
  Box rows = area.with_height(line * static_cast<float>(lines.size()));
  for (const std::string& text : lines)
    draw_text(rows.cut_top(line), words_within(text, area.width()),
              {Font::small, text == detail ? palette::muted : ink, Align::center});
}

}  // namespace

void draw_graph_card(const Box& box, const GraphOutline& graph) {
  const int kernels = count_kernels(graph);
  const Box area = draw_ab_card(box, "The graph",
                                fmt::format("{} kernel and {} memcpy nodes, in one launch", kernels,
                                            std::ranges::count(graph, 0, &GraphNode::kernels)));
  if (graph.empty()) return;
  const std::vector<Box> boxes = lay_out_nodes(graph, area);
  for (std::size_t i = 0; i < graph.size(); ++i) {
    for (const std::size_t earlier : graph[i].after) {
      const Box& from = boxes[earlier];
      polyline(std::array{Vec{from.max.x, from.center().y}, Vec{boxes[i].min.x, boxes[i].center().y}},
               palette::faint, 1);
    }
  }
  for (std::size_t i = 0; i < graph.size(); ++i) draw_node(graph[i], boxes[i]);
}

}  // namespace reelay::ui

#pragma once

#include "ui/model/ab_statistics.hpp"
#include "ui/widgets/paint.hpp"

/// The pieces of the A/B view that draw a report and nothing else.
namespace reelay::ui {

/// Draws a card with a heading, and returns the space below that.
Box draw_ab_card(const Box& box, std::string_view title, std::string_view remark = {});
/// Submit time, GPU time, latency and uncapped rate, side by side. `index` is from 0 to `metric_count` - 1.
void draw_metric_card(const Box& box, const AbReport& report, int index);
inline constexpr int metric_count = 4;
/// The captured graph's nodes, from upload to download.
void draw_graph_card(const Box& box, const GraphOutline& graph);

}  // namespace reelay::ui

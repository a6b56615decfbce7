#include <fmt/core.h>

#include <algorithm>

#include "ui/actions.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

/// The widths here are for Inter.
float font_widening() { return std::max(text_width("host copy", Font::small) / 56_dp, 1.0F); }

/// A value over its caption. Returns where they are.
Box flow_figure(Box& row, float width, std::string_view value, std::string_view label,
                Color color = palette::text) {
  const Box box = row.cut_left(width * font_widening(), 10_dp);
  Box lines = box;
  draw_text(lines.cut_top(box.height() / 2), value, {Font::strong, color});
  draw_text(lines, label, caption);
  return box;
}

void flow_playing_figures(Workspace& space, Box& row) {
  const Meter& meter = space.meter;
  const Box rate =
      flow_figure(row, 52_dp, space.status.paused ? "Paused" : fmt::format("{:.1f}", meter.rate()),
                  space.status.paused ? "0 fps" : "fps");
  tip_over(rate, fmt::format("From submitting a frame to its being ready to draw:\n{} as a rule, {} at p99.",
                             duration_label(meter.latency().quantile_us(0.5)),
                             duration_label(meter.latency().quantile_us(0.99))));

  const Drops& drops = meter.drops();
  const Box dropped = flow_figure(row, 54_dp, count_label(static_cast<double>(drops.total())), "dropped",
                                  meter.recent_drops().total() > 0 ? palette::amber : palette::text);
  tip_over(dropped, fmt::format("{} by the decoder: late or damaged\n{} by the filters, which fell behind\n"
                                "{} by the window, which was not drawn in time",
                                drops.decoder, drops.pipeline, drops.display));

  const std::string& why = space.display.why_no_interop();
  const Box backend =
      flow_figure(row, 64_dp, space.has_gpu() ? "CUDA" : "CPU", why.empty() ? "interop" : "host copy");
  tip_over(backend, fmt::format("{}\n{}", space.player.backend()->description(),
                                why.empty() ? "Frames go from device memory straight to the texture."
                                            : "Frames reach the window through host memory: " + why + "."));
}

void flow_mode_switch(Workspace& space, Box& row) {
  const Mode mode = space.mode();
  const std::string_view tip =
      space.has_gpu() ? "Replay a CUDA graph, or launch every call\tG" : "Graphs need an NVIDIA GPU.";
  const Box box = row.cut_left(30_dp, 8_dp).with_height(18_dp).rounded();
  draw_toggle(box, mode == Mode::graph, false);
  if (space.has_gpu()) {  // It alone takes the mouse.
    const Region region("mode switch", box, Region::Layer::floating);
    if (touch_area("graphs", box, tip).clicked) space.later(actions::toggle_graphs);
  } else {
    tip_over(box, tip);
  }
  flow_figure(row, 56_dp, capitalized(to_string(mode)), space.has_gpu() ? "mode" : "no GPU",
              space.has_gpu() ? palette::of(mode) : palette::text);
}

/// Both modes are measured on the same frames. Until then, those that have played speak for themselves.
double submit_us(const Workspace& space, Mode mode) {
  const auto& report = space.ab_of_video.report;
  return report ? median(report->submit[mode]) : space.meter.submit(mode).quantile_us(0.5);
}

void draw_mode_rows(const Workspace& space, Box box) {
  tip_over(box,
           "CPU time to submit one frame, and the frame rate without pacing, upload and download included. "
           "Both are measured again after each edit.\tA");
  const AbResult& result = space.ab_of_video;
  const double slowest = std::max({submit_us(space, Mode::graph), submit_us(space, Mode::stream), 1e-3});
  const float line = box.height() / 2;
  for (const Mode mode : both_modes) {
    Box row = box.cut_top(line);
    const Color ink =
        result.outdated ? palette::faint : (mode == space.mode() ? palette::text : palette::muted);
    const double submit = submit_us(space, mode);
    draw_text(row.cut_left(46_dp * font_widening()), to_string(mode), {Font::small, palette::of(mode)});
    progress_bar(row.cut_left(56_dp).with_height(6_dp).rounded(), static_cast<float>(submit / slowest),
                 palette::of(mode));
    draw_text(row.cut_left(54_dp * font_widening(), 4_dp), submit > 0 ? duration_label(submit) : "–",
              {Font::small, ink, Align::right});
    flow_text(row, "submit", {Font::small, palette::faint});
    draw_text(row.cut_left(74_dp * font_widening(), 4_dp),
              result.report ? count_label(uncapped_rate(*result.report, mode)) + " fps" : "–",
              {Font::small, ink, Align::right});
    draw_text(row, "uncapped", {Font::small, palette::faint});
  }
}

}  // namespace

Box draw_overlay(Workspace& space, const Box& area) {
  const Vec margin{14_dp, 6_dp};
  const Vec figures{68_dp + 226_dp * font_widening(), 36_dp};
  const Vec modes = space.has_gpu()
                        ? Vec{std::min(64_dp + 276_dp * font_widening(), area.width() - 52_dp), figures.y}
                        : Vec{};
  const bool stacked = figures.x + modes.x + 64_dp > area.width();
  const Vec size = stacked ? Vec{std::max(figures.x, modes.x), figures.y + modes.y}
                           : Vec{figures.x + modes.x + (space.has_gpu() ? 12_dp : 0), figures.y};
  const Box box = Box::at(area.inset(12_dp, 10_dp).min, size + margin * 2);
  const Region region("overlay", box, Region::Layer::passive);
  fill(box, space.view.ab ? palette::panel : palette::veil, 8_dp);

  Box row = Box::at(box.min + margin, figures);
  flow_playing_figures(space, row);
  flow_mode_switch(space, row);
  if (space.has_gpu()) draw_mode_rows(space, {box.max - margin - modes, box.max - margin});
  return box;
}

}  // namespace reelay::ui

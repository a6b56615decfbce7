#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ui/actions.hpp"
#include "ui/model/ab_findings.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/ab_parts.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

float ab_gap() { return 10_dp; }

/// One of `count` equal cells, from the left of `row`.
Box cut_cell(Box& row, int count) {
  const auto cells = static_cast<float>(count);
  return row.cut_left((row.width() - ab_gap() * (cells - 1)) / cells, ab_gap()).rounded();
}

void draw_small_video(Workspace& space, const Box& box, const Box& clip) {
  if (const std::optional<Frame>& picture = space.display.picture())
    space.display.after.draw(fit_inside(display_size(picture->format), box).rounded(), clip);
}

void draw_switches(Workspace& space, Box row) {
  Settings settings = space.player.settings();
  right_button(space, row, "json",
               {.label = "JSON",
                .icon = icons::save,
                .tip = "Export the results",
                .look = Button::Look::filled,
                .enabled = space.ab_of_subject.report != nullptr},
               actions::export_ab_results);
  row.cut_right(14_dp);
  if (toggle("fuse", row.cut_right(32_dp, 4_dp), settings.fuse,
             "Merge neighbouring filters into fewer kernels"))
    settings.fuse = !settings.fuse;
  draw_text(row.cut_right(text_width("Fusion", Font::small), 16_dp), "Fusion", caption);

  constexpr auto lanes = std::to_array<std::string_view>({"1", "2", "4", "8"});
  const std::size_t selected = std::ranges::find(lanes, std::to_string(settings.lanes)) - lanes.begin();
  if (const auto clicked = segments("lanes", row.cut_right(112_dp, 8_dp), lanes, selected))
    settings.lanes = 1 << *clicked;
  const Box label = row.cut_right(text_width("Lanes", Font::small), 16_dp);
  draw_text(label, "Lanes", caption);
  tip_over(label, "Frames in flight on the GPU");
  if (settings != space.player.settings())
    space.later([settings](Workspace& then) { then.player.apply(settings); });
}

void draw_subjects(Workspace& space, Box row) {
  constexpr auto subjects =
      std::to_array<std::string_view>({"Your filters", "Background blur", "Small frames, long chain"});
  AbSubject& subject = space.view.ab_subject;
  const Box box = row.cut_left(std::min(segments_width(subjects) + 30_dp, row.width()));
  if (const auto clicked = choice("subject", box, subjects, static_cast<std::size_t>(subject)))
    subject = static_cast<AbSubject>(*clicked);
}

std::string ab_subtitle(const Workspace& space) {
  const AbResult& result = space.ab_of_subject;
  if (!space.models_for_ab.empty()) return "Waiting for the models.";
  if (space.busy()) return "Measuring pauses while video is saved or sent.";
  if (!result.report || result.outdated) return "Measuring…";
  const AbReport& report = *result.report;
  return fmt::format("{} · {} · {} rounds", report.device, size_label(report.input.size), report.rounds());
}

void draw_ab_header(Workspace& space, Scroller& page) {
  Box row = page.row(44_dp, 8_dp);
  const bool is_narrow = row.width() < 700_dp;
  const Box switches = is_narrow ? page.row(30_dp, 8_dp) : row.cut_right(370_dp, 8_dp).with_height(30_dp);
  draw_text(row.cut_top(26_dp), "Graph against stream", {Font::title});
  draw_text(row, ab_subtitle(space), {Font::small, space.busy() ? palette::amber : palette::muted});
  draw_switches(space, switches);
  draw_subjects(space, page.row(30_dp, 8_dp));
}

void draw_findings(const Workspace& space, const AbReport& report, Scroller& page, int columns) {
  const std::vector<Finding> findings =
      ab_findings(report, space.mode(), space.status.paused, space.meter.recent_drops());
  Box cells = page.row(0);
  const float wrap = cut_cell(cells, columns).width() - 29_dp;
  float text_height = 3 * font_size(Font::small);  // So that the rows below seldom move.
  for (const Finding& finding : findings)
    text_height = std::max(text_height, paragraph_size(finding.text, wrap, Font::small).y);
  Box row;
  for (int i = 0; const Finding& finding : findings) {
    if (i % columns == 0) row = page.row(text_height + 48_dp, ab_gap());
    Box body = draw_ab_card(cut_cell(row, columns - i++ % columns), finding.title);
    flow_paragraph(body, finding.text, {Font::small, finding.alarming ? palette::red : palette::muted});
  }
}

void draw_no_gpu(Workspace& space, const Box& box) {
  constexpr std::string_view text =
      "It measures two ways of handing work to a GPU. Replaying a captured CUDA graph helps the dozens of "
      "small kernels of a background blur, whose launches keep the GPU waiting, and hardly helps a chain of "
      "two. Here the filters run on the CPU, so there is nothing to measure. 'reelay devices' says why.";
  const float width = std::min(480_dp, box.width() - 32_dp);
  const float words_height = paragraph_size(text, width).y + 82_dp;
  Box body =
      Box::around(box.center(), {width, std::min(words_height + 250_dp, box.height() - 16_dp)}).rounded();
  if (body.height() > words_height + 60_dp)
    draw_small_video(space, body.cut_top(body.height() - words_height - 16_dp, 16_dp), box);
  draw_text(body.cut_top(26_dp, 8_dp), "This view needs an NVIDIA GPU", {Font::title});
  flow_paragraph(body, text, {.color = palette::muted}, 16_dp);
  Box row = body.cut_top(32_dp);
  left_button(space, row, "back", {.label = "Back to the video", .look = Button::Look::filled},
              actions::toggle_ab_view);
}

}  // namespace

void draw_ab_view(Workspace& space, const Box& box) {
  const Region region("a/b", box);
  if (!space.has_gpu()) {
    draw_no_gpu(space, box);
    return;
  }
  const Box area{box.min + Vec{12_dp, 8_dp}, box.max};
  Scroller page("page", area);
  draw_ab_header(space, page);
  if (!space.models_for_ab.empty()) {
    page.paragraph("Background blur needs its models from the makers.", {}, 8_dp);
    draw_download_row(space, page.row(32_dp).cut_left(320_dp), space.models_for_ab);
    return;
  }
  if (!space.ab_of_subject.report) {
    draw_small_video(space, page.row(area.height() - 150_dp), area);
    return;
  }
  page.scroll_by_keys();
  const AbReport& report = *space.ab_of_subject.report;
  page.paragraph(why_of(report), {}, ab_gap());
  const float least_width = text_width("Uncapped limit: launches", Font::strong) + 28_dp + ab_gap();
  const int columns = area.width() >= metric_count * least_width ? metric_count
                      : area.width() >= 2 * least_width          ? 2
                                                                 : 1;
  // The plots and the picture share what the header and the findings leave.
  const float spare = std::max(area.height() - 150_dp - 92_dp - 3 * ab_gap(), 270_dp);
  const float cards_height = std::round(std::max(spare * 0.56F, 170_dp));
  Box row;
  for (int i = 0; i < metric_count; ++i) {
    if (i % columns == 0) row = page.row(cards_height, ab_gap());
    draw_metric_card(cut_cell(row, columns - i % columns), report, i);
  }
  draw_findings(space, report, page, columns);
  row = page.row(spare - cards_height, ab_gap());
  draw_small_video(
      space, row.cut_left(std::min(std::round(row.height() * 16 / 9), row.width() / 3), ab_gap()), area);
  draw_graph_card(row, report.graph);
}

}  // namespace reelay::ui

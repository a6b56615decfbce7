#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

/// Takes a place in the middle of the bottom of `area`.
Box stack_toast(Box& area, Vec size) {
  return Box::around(area.cut_bottom(size.y, 6_dp).center(), size).rounded();
}

void draw_toast_ground(const Box& box) {
  fill(box, palette::card, 8_dp);
  outline(box, palette::raised, 8_dp);
}

void draw_export_row(Workspace& space, Box row, const OutputName& output, bool runs) {
  right_button(space, row, "cancel", {.icon = icons::close, .tip = "Cancel this export"},
               [name = output.text()](Workspace& then) { then.exports.cancel(name); });
  const Box state = row.cut_right(std::min(150_dp, row.width() / 2.5F), 8_dp);
  draw_text(row, printable(std::filesystem::path(output.text()).filename().string()));
  if (runs) {
    draw_percent_bar(state, "", space.exports.share());
  } else {
    draw_text(state.inset(6_dp, 0), "Waiting", {Font::small, palette::muted, Align::right});
  }
}

void draw_export_queue(Workspace& space, Box& area) {
  const std::deque<ConvertJob>& jobs = space.exports.jobs();
  if (jobs.empty()) return;
  const float rows = std::min(static_cast<float>(jobs.size()), 3.5F);  // The half shows that there are more.
  const Box box = stack_toast(area, {std::min(460_dp, area.width()), 42_dp + 30_dp * rows});
  const Region region("export queue", box, Region::Layer::floating);
  draw_toast_ground(box);
  Box body{box.min + Vec{14_dp, 6_dp}, box.max - Vec{0, 6_dp}};
  Box header = body.cut_top(30_dp);
  header.cut_right(12_dp);
  if (jobs.size() > 1)
    right_button(space, header, "all", {"Cancel all"}, [](Workspace& then) { then.exports.cancel_all(); });
  draw_text(header, jobs.size() > 1 ? fmt::format("Exporting {} files", jobs.size()) : "Exporting",
            {Font::strong});
  Scroller list("jobs", body);
  for (const ConvertJob& job : jobs) {
    const Named named(static_cast<int>(std::hash<std::string>()(job.output.text())));
    draw_export_row(space, list.row(30_dp), job.output, &job == &jobs.front());
  }
}

void draw_message(Workspace& space, Box& area, const Message& message, int number) {
  constexpr std::array tone_icons{icons::info, icons::check, icons::warning};
  constexpr std::array tone_inks{palette::muted, palette::accent, palette::red};
  const auto tone = static_cast<std::size_t>(message.tone);
  const std::string text = sentence(printable(message.text));
  const Vec margin{14_dp, 11_dp};
  const float wrap = std::min(560_dp, area.width() - 54_dp);
  const Box box = stack_toast(area, paragraph_size(text, wrap) + margin * 2 + Vec{26_dp, 0});

  const bool is_passive = space.view.marking.has_value();  // A handle may lie under it.
  const Region region(fmt::format("toast {}{}", number, is_passive).c_str(), box,
                      is_passive ? Region::Layer::passive : Region::Layer::floating);
  draw_toast_ground(box);
  if (touch_area("dismiss", box).clicked) space.messages.dismiss(message.text);
  Box body = box.inset(margin.x, margin.y);
  draw_icon(body.cut_left(16_dp, 10_dp).cut_top(16_dp), tone_icons.at(tone), tone_inks.at(tone));
  body.max.x = body.min.x + wrap;
  flow_paragraph(body, text);
}

}  // namespace

void draw_toasts(Workspace& space, const Box& area, std::span<const Message> messages) {
  Box rest = area.inset(12_dp);
  if (space.view.welcome && !space.view.ab) rest.cut_bottom(136_dp);
  if (space.view.marking) rest.cut_bottom(30_dp);
  draw_export_queue(space, rest);
  int number = 0;
  for (const Message& message : std::views::reverse(messages)) draw_message(space, rest, message, number++);
}

}  // namespace reelay::ui

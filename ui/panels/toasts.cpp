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

void draw_export_progress(Workspace& space, Box& area, double share) {
  const Box box = stack_toast(area, {std::min(420_dp, area.width()), 46_dp});
  const Region region("export", box, Region::Layer::floating);
  draw_toast_ground(box);
  Box row = box.inset(7_dp);
  right_button(space, row, "cancel", {"Cancel"}, [](Workspace& then) { then.outputs.cancel_export(); });
  row.cut_left(7_dp);
  draw_percent_bar(row, "Exporting", share);
}

void draw_message(Workspace& space, Box& area, const Message& message, int number) {
  constexpr std::array tone_icons{icons::info, icons::check, icons::warning};
  constexpr std::array tone_inks{palette::muted, palette::accent, palette::red};
  const auto tone = static_cast<std::size_t>(message.tone);
  const std::string text = sentence(printable(message.text));
  const Vec margin{14_dp, 11_dp};
  const float wrap = std::min(560_dp, area.width() - 54_dp);
  const Box box = stack_toast(area, paragraph_size(text, wrap) + margin * 2 + Vec{26_dp, 0});

  const Region region(fmt::format("toast {}", number).c_str(), box, Region::Layer::floating);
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
  if (const std::optional<double> share = space.outputs.exported()) draw_export_progress(space, rest, *share);
  int number = 0;
  for (const Message& message : std::views::reverse(messages)) draw_message(space, rest, message, number++);
}

}  // namespace reelay::ui

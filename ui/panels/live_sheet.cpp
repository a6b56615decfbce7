#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ui/actions.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

std::string state_label(const StreamFigures& stream) {
  return stream.bits_per_second > 0 ? "Live " + clock_label(stream.seconds) : "Connecting";
}

std::string figures_label(const StreamFigures& stream) {
  return fmt::format("{}  ·  {} dropped  ·  {} {}", bit_rate_label(stream.bits_per_second),
                     count_label(static_cast<double>(stream.dropped)), stream.reconnections,
                     stream.reconnections == 1 ? "reconnection" : "reconnections");
}

std::string sound_label(const Workspace& space) {
  if (const Listener* listener = space.outputs.listener()) return space.microphone_label(listener->name());
  if (space.player.input().name.is_captured()) return "Silence, as no microphone is chosen";
  return space.player.has_sound() ? "The video's own" : "Silence, as the video has none";
}

bool draw_running_stream(Workspace& space, const StreamFigures& stream) {
  Dialog dialog("live", state_label(stream), {560_dp, 250_dp});
  Box& body = dialog.body;
  Box footer = body.cut_bottom(34_dp);
  draw_text(cut_form_row(body, "To"), stream.label);
  draw_text(cut_form_row(body, "Sent"), figures_label(stream));
  draw_text(cut_form_row(body, "Sound"), sound_label(space));
  const Answer answer = draw_answers(footer, {.label = "End the stream"}, "", "Stay live");
  if (answer == Answer::accepted) space.later([](Workspace& then) { then.outputs.stop_stream(); });
  return !dialog.close_clicked && answer == Answer::none;
}

void draw_rate_row(Box row, int& kilobits) {
  constexpr auto labels = std::to_array<std::string_view>({"By the size", "1 Mb/s", "2.5", "4.5", "6", "9"});
  constexpr std::array rates{0, 1000, 2500, 4500, 6000, 9000};
  if (const auto chosen = choice("rate", row, labels, std::ranges::find(rates, kilobits) - rates.begin()))
    kilobits = rates.at(*chosen);
}

}  // namespace

bool draw_sheet(Workspace& space, LiveSheet& sheet) {
  if (const std::optional<StreamFigures> stream = space.outputs.streamed())
    return draw_running_stream(space, *stream);
  Dialog dialog("live", "Go live", {600_dp, 290_dp});
  Box& body = dialog.body;
  Box footer = body.cut_bottom(34_dp);
  StreamAddress& address = space.view.stream_address;
  const bool focus = take_focus_wish(sheet.focus);
  const bool lacks_key = address.needs_key && address.key.empty();
  bool accepted = text_field("url", cut_form_row(body, "URL"), address.url,
                             {.hint = "rtmp, rtmps, srt, rtsp or udp", .focus = focus && !lacks_key})
                      .entered;
  accepted |= text_field("key", cut_form_row(body, "Stream key"), address.key,
                         {.hint = "If the service gives one. It is never saved",
                          .focus = focus && lacks_key,
                          .is_secret = true})
                  .entered;
  draw_rate_row(cut_form_row(body, "Bit rate"), space.preferences.stream_kilobits);
  draw_text(cut_form_row(body, "Sound"), sound_label(space));
  const Answer answer =
      draw_answers(footer, {.label = "Go live", .enabled = !address.url.empty()}, sheet.warning);
  if (accepted || answer == Answer::accepted) space.later(actions::go_live);
  return !dialog.close_clicked && answer != Answer::cancelled;
}

void draw_stream_figures(const StreamFigures& stream, const Box& area) {
  const std::string state = state_label(stream);
  const std::string figures = figures_label(stream);
  const float width = text_width(state, Font::strong) + text_width(figures, Font::small) + 56_dp;
  const Box box = Box::at(area.min, {std::min(width, area.width()), 30_dp});
  const Region region("stream", box, Region::Layer::passive);
  fill(box, palette::veil, 8_dp);
  Box row = box.inset(14_dp, 0);
  disc(row.cut_left(8_dp, 8_dp).center(), 4_dp, stream.bits_per_second > 0 ? palette::red : palette::amber);
  flow_text(row, state, {Font::strong}, 12_dp);
  draw_text(row, figures, caption);
}

}  // namespace reelay::ui

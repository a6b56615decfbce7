#include <cmath>

#include "ui/actions.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {
namespace {

void flow_volume(Workspace& space, Box& row) {
  Preferences& preferences = space.preferences;
  if (row.width() > 460_dp) {
    const float share = preferences.muted ? 0 : static_cast<float>(preferences.volume) / 100;
    if (const Slide slide = slider("volume", row.cut_right(80_dp), share, palette::muted); slide.touch.held) {
      preferences.volume = static_cast<int>(std::lround(slide.share * 100));
      preferences.muted = false;
    }
  }
  right_button(space, row, "mute", {"", preferences.muted ? icons::muted : icons::sound, "Mute\tM"},
               actions::toggle_mute);
}

void draw_timeline(Workspace& space, Box row) {
  const TransportStatus& status = space.status;
  const double duration = status.feed.duration.value_or(0);
  if (status.feed.kind == FeedFacts::Kind::camera || status.feed.kind == FeedFacts::Kind::stream) {
    const bool live = !status.paused && status.feed.trouble.empty();
    disc(row.cut_left(8_dp, 8_dp).center(), 4_dp, live ? palette::red : palette::faint);
    draw_text(row, live ? "Live" : "Held", caption);
    return;
  }
  const std::string length = clock_label(duration);
  const float clock_width = text_width(duration < 3600 ? "00:00" : "00:00:00", Font::small);
  if (!status.feed.seekable || duration <= 0) {
    draw_text(row, clock_label(status.position), {Font::small});
    return;
  }
  draw_text(row.cut_left(clock_width, 4_dp), clock_label(status.position),
            {Font::small, palette::text, Align::right});
  draw_text(row.cut_right(clock_width, 4_dp), length, caption);
  const Slide slide = slider("seek", row, status.ended ? 1 : static_cast<float>(status.position / duration));
  const double goal = slide.share * duration;
  tip_over(row, clock_label(goal));
  if (slide.touch.pressed || (slide.touch.held && ImGui::GetIO().MouseDelta.x != 0))
    space.later([goal](Workspace& then) { then.player.transport().seek(goal); });
}

}  // namespace

void draw_transport_bar(Workspace& space, const Box& box) {
  clear_box(box, palette::panel);
  const Region region("transport", box, Region::Layer::floating);
  fill(Box(box).cut_top(1), palette::outline);
  Box row = box.inset(8_dp, 6_dp);
  const TransportStatus& status = space.status;
  const bool seekable = status.feed.seekable;

  left_button(space, row, "back", {.icon = icons::step_back, .tip = "One frame back\t,", .enabled = seekable},
              actions::step_back);
  left_button(space, row, "pause",
              {"", status.paused ? icons::play : icons::pause, status.paused ? "Play\tSpace" : "Pause\tSpace",
               Button::Look::filled},
              actions::toggle_pause);
  left_button(space, row, "on", {"", icons::step_on, "One frame on\t."}, actions::step_on);

  right_button(space, row, "full", {"", icons::fullscreen, "Full screen\tF"}, actions::toggle_fullscreen);
  if (seekable)
    right_button(space, row, "loop", {"", icons::loop, "Loop\tL", {}, space.preferences.loop},
                 actions::toggle_loop);
  if (status.audible) flow_volume(space, row);
  draw_timeline(space, row.inset(6_dp, 0));
}

}  // namespace reelay::ui

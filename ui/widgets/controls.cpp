#include "ui/widgets/controls.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "ui/widgets/containers.hpp"
#include "ui/window/imgui_compat.hpp"

namespace reelay::ui {
namespace {

bool mouse_is_resting() {
  static Vec place;
  static double since = 0;
  if (place != mouse_place()) since = ImGui::GetTime();
  if (ImGui::IsAnyMouseDown()) since = std::numeric_limits<double>::infinity();  // Until it moves again.
  place = mouse_place();
  return ImGui::GetTime() - since >= tip_delay;
}

float key_cap_width(std::string_view key) { return std::max(text_width(key, Font::small) + 12_dp, 22_dp); }

void show_tip(std::string_view tip) {
  if (tip.empty() || !mouse_is_resting()) return;
  const std::size_t tab = tip.find('\t');
  const std::string_view words = tip.substr(0, tab);
  const std::string_view key = tab == std::string_view::npos ? "" : tip.substr(tab + 1);
  const Vec size = paragraph_size(words, 320_dp, Font::small);
  const Vec margin{4_dp, 3_dp};

  ImGui::BeginTooltip();
  const float key_width = key.empty() ? 0 : key_cap_width(key) + 8_dp;
  Box box = Box::at(vec(ImGui::GetCursorScreenPos()), size + margin * 2 + Vec{key_width, 0});
  ImGui::Dummy(im(box.size()));
  box = box.inset(margin.x, margin.y);
  Box paragraph = Box::at(box.cut_left(size.x, 8_dp).min, {320_dp, size.y});
  flow_paragraph(paragraph, words, {Font::small});
  if (!key.empty()) flow_key_cap(box, key);
  ImGui::EndTooltip();
}

Color button_ink(const Button& spec, bool hovered) {
  if (!spec.enabled) return palette::faint;
  if (spec.look == Button::Look::primary) return palette::on_accent;
  if (spec.lit) return spec.light;
  return hovered || !spec.label.empty() ? palette::text : palette::muted;
}

Color button_ground(const Button& spec) {
  if (spec.lit) return with_alpha(spec.light, 36);
  if (spec.look == Button::Look::quiet) return 0;
  return spec.look == Button::Look::primary && spec.enabled ? palette::accent : palette::field;
}

}  // namespace

Vec mouse_place() { return vec(ImGui::GetIO().MousePos); }

Touch touch_area(const char* id, const Box& box, std::string_view tip, focus::Role role,
                 std::string_view label) {
  const focus::Keyed keyed = focus::join(id, box, role, label);
  ImGui::SetCursorScreenPos(im(box.min));
  const bool clicked =
      ImGui::InvisibleButton(id, {std::max(box.width(), 1.0F), std::max(box.height(), 1.0F)});
  const Touch touch{.hovered = ImGui::IsItemHovered(),
                    .pressed = ImGui::IsItemActivated(),
                    .held = ImGui::IsItemActive(),
                    .clicked = clicked || keyed.entered,
                    .step = keyed.step};
  if (touch.hovered) show_tip(tip);
  return touch;
}

void tip_over(const Box& box, std::string_view tip) {
  const bool is_passive = (ImGui::GetCurrentWindow()->Flags & ImGuiWindowFlags_NoMouseInputs) != 0;
  const bool is_free =
      is_passive ? ImGui::GetCurrentContext()->OpenPopupStack.empty() : ImGui::IsWindowHovered();
  if (is_free && ImGui::IsMouseHoveringRect(im(box.min), im(box.max))) show_tip(tip);
}

float Button::width() const {
  if (label.empty()) return 32_dp;
  // Term by term as they are drawn, since each is rounded to whole pixels.
  return text_width(label) + 2 * 11_dp + (icon.strokes.empty() ? 0 : 16_dp + 7_dp) +
         (drops ? 10_dp + 6_dp : 0);
}

bool button(const char* id, const Box& box, const Button& spec) {
  const Touch touch = touch_area(id, box, spec.tip, spec.enabled ? spec.role : focus::Role::none);
  fill(box, button_ground(spec), 6_dp);
  if (touch.hovered && spec.enabled) fill(box, with_alpha(palette::hover, touch.held ? 36 : 20), 6_dp);
  const Color ink = button_ink(spec, touch.hovered);
  if (spec.label.empty()) {
    draw_icon(box, spec.icon, ink);
  } else {
    Box row = box.inset(11_dp + (spec.drops ? 0 : std::max(box.width() - spec.width(), 0.0F) / 2), 0);
    if (!spec.icon.strokes.empty()) draw_icon(row.cut_left(16_dp, 7_dp), spec.icon, ink);
    if (spec.drops) draw_icon(row.cut_right(10_dp, 6_dp), icons::down, palette::muted, 14_dp);
    draw_text(row, spec.label, {.color = ink});
  }
  return touch.clicked && spec.enabled;
}

void draw_toggle(const Box& box, bool on, bool hovered) {
  const Box track = Box::around(box.center(), {28_dp, 16_dp}).rounded();
  const float radius = track.height() / 2;
  fill(track, on ? palette::accent : palette::raised, radius);
  if (hovered) fill(track, palette::hover, radius);
  disc({on ? track.max.x - radius : track.min.x + radius, track.center().y}, radius - 2_dp,
       on ? palette::on_accent : palette::muted);
}

bool toggle(const char* id, const Box& box, bool on, std::string_view tip) {
  const Touch touch = touch_area(id, box, tip, focus::Role::button);
  draw_toggle(box, on, touch.hovered);
  return touch.clicked;
}

std::optional<std::size_t> segments(const char* id, const Box& box, std::span<const std::string_view> labels,
                                    std::size_t selected, Color light) {
  fill(box, palette::field, 6_dp);
  Box row = box.inset(2_dp);
  float spare = row.width();
  for (const std::string_view label : labels) spare -= text_width(label, Font::small);
  std::optional<std::size_t> clicked;
  if (const int step = focus::join(id, box, focus::Role::sideways).step.x; step != 0)
    clicked =
        std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(selected) + step, 0, std::ssize(labels) - 1);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const Named named(static_cast<int>(i));
    const Box cell =
        row.cut_left(text_width(labels[i], Font::small) + spare / static_cast<float>(labels.size()))
            .rounded();
    const Touch touch = touch_area(id, cell);
    if (touch.clicked) clicked = i;
    if (i == selected || touch.hovered) fill(cell, i == selected ? palette::raised : palette::hover, 5_dp);
    draw_text(cell, labels[i], {Font::small, i == selected ? light : palette::muted, Align::center});
  }
  return clicked;
}

float segments_width(std::span<const std::string_view> labels) {
  float width = 0;
  for (const std::string_view label : labels) width += text_width(label, Font::small) + 14_dp;
  return width;
}

std::optional<std::size_t> choice(const char* id, const Box& box, std::span<const std::string_view> labels,
                                  std::size_t selected) {
  if (segments_width(labels) <= box.width()) return segments(id, box, labels, selected);

  const std::string_view current = selected < labels.size() ? labels[selected] : " ";
  if (button(id, box, {.label = current, .look = Button::Look::filled, .drops = true})) open_menu(id);
  std::optional<std::size_t> clicked;
  if (Menu menu{id, box, std::max(box.width() - 12_dp, 160_dp)}) {
    for (std::size_t i = 0; i < labels.size(); ++i)
      if (menu.item({.label = labels[i], .icon = i == selected ? icons::check : Icon{}})) clicked = i;
  }
  return clicked;
}

Box slider_track(const Box& box) { return box.inset(7_dp, 0).with_height(4_dp).rounded(); }

Slide slider(const char* id, const Box& box, float share, Color light) {
  const Touch touch = touch_area(id, box, {}, focus::Role::sideways);
  const Box track = slider_track(box);
  const float under_mouse =
      std::clamp((mouse_place().x - track.min.x) / std::max(track.width(), 1.0F), 0.0F, 1.0F);
  share = touch.held ? under_mouse : std::clamp(share + static_cast<float>(touch.step.x) / 100, 0.0F, 1.0F);
  progress_bar(track, share, light);
  disc({track.min.x + share * track.width(), track.center().y}, touch.hovered || touch.held ? 7_dp : 6_dp,
       palette::text);
  const bool moved = touch.held || touch.step.x != 0;
  return {.touch = touch, .share = moved ? share : under_mouse, .moved = moved};
}

std::string as_typed(std::string_view text) {
  std::string typed;
  while (!text.empty()) {
    unsigned code = 0;
    const int bytes = std::max(ImTextCharFromUtf8(&code, text.data(), text.data() + text.size()), 1);
    typed += code == IM_UNICODE_CODEPOINT_INVALID || code < ' ' ? "_" : text.substr(0, bytes);
    text.remove_prefix(bytes);
  }
  return typed;
}

Typing text_field(const char* id, const Box& box, std::string& text, const Field& field) {
  want_glyphs(text);
  if (field.focus) focus::take();
  const focus::Keyed keyed =
      focus::join(id, box, field.takes_steps ? focus::Role::upright : focus::Role::button);
  ImGui::PushID(id);
  ImGui::SetCursorScreenPos(im(box.min));
  ImGui::SetNextItemWidth(box.width());
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2{8_dp, (box.height() - ImGui::GetFontSize()) / 2});
  if (keyed.arrived || keyed.entered) {
    ImGui::SetWindowFocus();  // ImGui 1.90.1 finds the field only in the window that has the focus.
    ImGui::SetKeyboardFocusHere();
  }
  // ImGui hands over what was typed only while the field has the keys, so the text is kept until it is left.
  static std::string typed;
  static ImGuiID typed_into = 0;
  const ImGuiID self = ImGui::GetID("##text");
  const bool edited = ImGui::InputTextWithHint(
      "##text", field.hint, &text,
      ImGuiInputTextFlags_AutoSelectAll | (field.is_secret ? ImGuiInputTextFlags_Password : 0));
  ImGui::PopStyleVar();
  ImGui::PopID();
  if (edited) {
    typed = text;
    typed_into = self;
  }
  if (ImGui::IsItemActive()) outline(box, palette::accent, 6_dp);
  const bool is_left =
      ImGui::IsItemActive() && !keyed.focused && focus::is_shown() && !ImGui::IsItemActivated();
  const int step = keyed.step.y;
  if (ImGui::IsItemActive() && !keyed.focused && !is_left) focus::keep_at(id);
  if (is_left || (step != 0 && ImGui::IsItemActive())) ImGui::ClearActiveID();
  if (ImGui::IsItemActive() || keyed.arrived || keyed.entered) focus::note_typing();
  if (!is_left && !ImGui::IsItemDeactivated()) return {.step = step};
  const bool changed = std::exchange(typed_into, 0) == self;
  if (changed) text = typed;
  return {.entered = compat::enter_pressed(), .finished = changed, .step = step};
}

bool take_focus_wish(bool& wish) { return !ImGui::IsAnyMouseDown() && std::exchange(wish, false); }

void progress_bar(const Box& box, float share, Color color) {
  fill(box, palette::raised, box.height() / 2);
  if (share > 0) fill(Box(box).cut_left(box.width() * std::min(share, 1.0F)), color, box.height() / 2);
}

void flow_key_cap(Box& row, std::string_view key) {
  const Box cap = row.cut_left(key_cap_width(key), 4_dp).with_height(20_dp).rounded();
  fill(cap, palette::field, 4_dp);
  draw_text(cap, key, {Font::small, palette::text, Align::center});
}

}  // namespace reelay::ui

#include "ui/widgets/containers.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "base/text.hpp"
#include "ui/model/labels.hpp"

namespace reelay::ui {
namespace {

constexpr ImGuiWindowFlags bare_window = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                         ImGuiWindowFlags_NoSavedSettings |
                                         ImGuiWindowFlags_NoScrollWithMouse;

void place_next_window(const Box& box) {
  ImGui::SetNextWindowPos(im(box.min));
  ImGui::SetNextWindowSize({std::max(box.width(), 1.0F), std::max(box.height(), 1.0F)});
}

}  // namespace

Box screen_box() { return {{}, vec(ImGui::GetIO().DisplaySize)}; }

Region::Region(const char* id, const Box& box, Layer layer) {
  place_next_window(box);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{});
  ImGui::Begin(id, nullptr,
               bare_window | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoFocusOnAppearing |
                   (layer == Layer::base ? ImGuiWindowFlags_NoBringToFrontOnFocus : 0) |
                   (layer == Layer::passive ? ImGuiWindowFlags_NoMouseInputs : 0));
  ImGui::PopStyleVar();
}

Scroller::Scroller(const char* id, const Box& box) : box_(box) {
  ImGui::SetCursorScreenPos(im(box.min));
  ImGui::BeginChild(id, {std::max(box.width(), 1.0F), std::max(box.height(), 1.0F)});
  constexpr float endless = 1e7;
  // The scroll bar's lane is always kept free, so that rows do not move when it appears.
  rest_ = Box::at(vec(ImGui::GetCursorScreenPos()), {box.width() - 12_dp, endless});
}

Scroller::~Scroller() {
  ImGui::SetCursorScreenPos(im(rest_.min));
  ImGui::Dummy({});
  ImGui::EndChild();
}

Box Scroller::row(float height, float gap) { return rest_.cut_top(height, gap); }

void Scroller::paragraph(std::string_view text, TextStyle style, float gap) {
  flow_paragraph(rest_, text, style, gap);
}

void Scroller::scroll_by_keys() const {
  if (ImGui::GetScrollMaxY() <= 0) return;
  const int step = focus::join("scroll", Box(box_).cut_right(18_dp).inset(1), focus::Role::upright).step.y;
  if (step != 0) ImGui::SetScrollY(ImGui::GetScrollY() + static_cast<float>(step) * 60_dp);
}

void Scroller::reveal(const Box& row) const {
  if (row.min.y < box_.min.y || row.height() > box_.height()) {
    ImGui::SetScrollFromPosY(row.min.y - box_.min.y, 0);
  } else if (row.max.y > box_.max.y) {
    ImGui::SetScrollFromPosY(row.max.y - box_.min.y, 1);
  }
}

Menu::Menu(const char* id, const Box& anchor, float width) : width_(width) {
  const Box screen = screen_box().inset(8_dp);
  const bool upwards = anchor.center().y > screen.center().y * 1.2F;
  const float y = upwards ? anchor.min.y - 4_dp : anchor.max.y + 4_dp;
  ImGui::SetNextWindowPos({std::min(anchor.min.x, screen.max.x - width - 12_dp), y}, ImGuiCond_Always,
                          {0, upwards ? 1.0F : 0.0F});
  ImGui::SetNextWindowSizeConstraints({}, {screen.width(), upwards ? y - screen.min.y : screen.max.y - y});
  open_ = ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove);
}

Menu::~Menu() {
  if (open_) ImGui::EndPopup();
}

Box Menu::row(float height) const {
  const Box box = Box::at(vec(ImGui::GetCursorScreenPos()), {width_, height});
  ImGui::Dummy(im(box.size()));
  return box;
}

bool Menu::chosen(const Box& box, std::string_view label) {
  const Named named(items_++);
  const Touch touch = touch_area("item", box, {}, focus::Role::item, label);
  if (touch.hovered) fill(box, palette::hover, 5_dp);
  if (touch.clicked) ImGui::CloseCurrentPopup();
  return touch.clicked;
}

bool Menu::item(const Item& item) {
  Box box = row(30_dp);
  const bool clicked = item.enabled && chosen(box, item.label);
  box = box.inset(8_dp, 0);
  draw_icon(box.cut_left(16_dp, 9_dp), item.icon, item.enabled ? palette::muted : palette::faint);
  draw_text(box.cut_right(text_width(item.detail, Font::small), 8_dp), item.detail, caption);
  draw_text(box, item.label, {.color = item.enabled ? palette::text : palette::faint});
  return clicked;
}

bool Menu::described_item(std::string_view label, std::string_view description) {
  const Vec margin{10_dp, 6_dp};
  Box box = row(20_dp + paragraph_size(description, width_ - 2 * margin.x, Font::small).y + 2 * margin.y);
  const bool clicked = chosen(box, label);
  box = box.inset(margin.x, margin.y);
  draw_text(box.cut_top(18_dp, 2_dp), label, {Font::strong});
  flow_paragraph(box, description, caption);
  return clicked;
}

void Menu::heading(std::string_view text) const { draw_text(row(26_dp).inset(8_dp, 0), text, caption); }

void Menu::note(std::string_view text) const {
  const Vec margin{8_dp, 6_dp};
  Box box = row(paragraph_size(text, width_ - 2 * margin.x, Font::small).y + 2 * margin.y);
  box = box.inset(margin.x, margin.y);
  flow_paragraph(box, text, caption);
}

void Menu::separator() const { fill(row(9_dp).with_height(1).rounded(), palette::field); }

void open_menu(const char* id) { ImGui::OpenPopup(id); }

bool dismiss_menu() {
  const ImVector<ImGuiPopupData>& open = ImGui::GetCurrentContext()->OpenPopupStack;
  if (open.empty() || open.back().Window == ImGui::GetTopMostPopupModal()) return false;
  ImGui::ClosePopupToLevel(open.Size - 1, /*restore_focus_to_window_under_popup=*/false);
  return true;
}

bool is_dialog_open() { return ImGui::GetTopMostPopupModal() != nullptr; }

void dismiss_dialog() {
  if (is_dialog_open()) ImGui::ClosePopupToLevel(0, /*restore_focus_to_window_under_popup=*/false);
}

Dialog::Dialog(const char* id, std::string_view title, Vec size) {
  const Box screen = screen_box();
  const Box box = Box::around(screen.center(), size).within(screen.inset(12_dp)).rounded();
  if (!ImGui::IsPopupOpen(id)) ImGui::OpenPopup(id);
  place_next_window(box);
  ImGui::GetCurrentContext()->DimBgRatio = 1;  // Fading in would need frames that nothing else asks for.
  open_ = ImGui::BeginPopupModal(id, nullptr, bare_window);
  body = box.inset(20_dp, 16_dp);
  Box header = body.cut_top(32_dp, 12_dp);
  close_clicked = button("close", header.cut_right(32_dp),
                         {.icon = icons::close, .tip = "Close\tEsc", .role = focus::Role::none});
  draw_text(header, title, {Font::title});
}

Dialog::~Dialog() {
  if (open_) ImGui::EndPopup();
}

Box cut_form_row(Box& body, std::string_view label) {
  Box row = body.cut_top(32_dp, 8_dp);
  draw_text(row.cut_left(88_dp, 4_dp), label, {.color = palette::muted});
  return row;
}

Answer draw_answers(Box& row, Button accept, std::string_view warning, std::string_view cancel) {
  accept.look = Button::Look::primary;
  const Button refuse{.label = cancel, .look = Button::Look::filled};
  const Box accept_box = row.cut_right(std::max(accept.width(), 92_dp), 8_dp);
  const bool cancelled = button("cancel", row.cut_right(std::max(refuse.width(), 84_dp), 8_dp), refuse);
  const bool accepted = button("accept", accept_box, accept);
  const std::string text = sentence(printable(warning));
  Box lines = row.with_height(paragraph_size(text, row.width(), Font::small).y);
  flow_paragraph(lines, text, {Font::small, palette::amber});
  return accepted ? Answer::accepted : cancelled ? Answer::cancelled : Answer::none;
}

}  // namespace reelay::ui

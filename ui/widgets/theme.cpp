#include "ui/widgets/theme.hpp"

#include <cmath>
#include <initializer_list>

namespace reelay::ui {
namespace {

float theme_scale = 1;

void set_theme_colors(ImGuiStyle& style) {
  const auto set = [&](Color color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  set(palette::text, {ImGuiCol_Text});
  set(palette::faint, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(palette::popup, {ImGuiCol_PopupBg});
  set(palette::field, {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
  set(palette::raised, {ImGuiCol_Border, ImGuiCol_ScrollbarGrab});
  set(with_alpha(palette::accent, 90), {ImGuiCol_TextSelectedBg});
  set(hex_color(0, 150), {ImGuiCol_ModalWindowDimBg});
  set(0, {ImGuiCol_WindowBg, ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
}

}  // namespace

float dp(float length) { return std::round(length * theme_scale); }

void apply_theme(float scale) {
  theme_scale = scale;
  ImGuiStyle& style = ImGui::GetStyle();
  set_theme_colors(style);
  style.WindowPadding = {6_dp, 6_dp};
  style.WindowMinSize = {1, 1};
  style.WindowBorderSize = 0;
  style.WindowRounding = style.PopupRounding = 8_dp;
  style.ItemSpacing = {0, 0};
  style.FrameRounding = 6_dp;
  style.ScrollbarSize = 11_dp;
  style.ScrollbarRounding = 6_dp;
}

}  // namespace reelay::ui

#include "ui/window/imgui_compat.hpp"

#if __has_include(<backends/imgui_impl_glfw.h>)
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#else
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#endif

#include <imgui_internal.h>

#include <algorithm>

#include "ui/window/opengl.hpp"

namespace reelay::ui::compat {

void start(GLFWwindow* window) {
  IMGUI_CHECKVERSION();
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // Blinking would keep a paused window drawing.
  static GLFWkeyfun own_callback = nullptr;
  own_callback = glfwSetKeyCallback(window, nullptr);
  glfwSetKeyCallback(window, own_callback);
  ImGui_ImplGlfw_InitForOpenGL(window, /*install_callbacks=*/true);
  // ImGui would move the focus too, from one of its fields to the next.
  glfwSetKeyCallback(window, [](GLFWwindow* target, int key, int scancode, int action, int modifiers) {
    (key == GLFW_KEY_TAB ? own_callback : ImGui_ImplGlfw_KeyCallback)(target, key, scancode, action,
                                                                      modifiers);
  });
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

void stop() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void new_frame([[maybe_unused]] GLFWwindow* window, [[maybe_unused]] std::span<const int> pressed) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
#if IMGUI_VERSION_NUM < 18700
  // There is no input queue yet, so a key that went down and up between two frames would be lost.
  ImGuiIO& io = ImGui::GetIO();
  for (int key = GLFW_KEY_SPACE; key <= GLFW_KEY_LAST; ++key)
    io.KeysDown[key] = glfwGetKey(window, key) == GLFW_PRESS || std::ranges::count(pressed, key) > 0;
  io.KeysDown[GLFW_KEY_TAB] = false;
  io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
#endif
  ImGui::NewFrame();
}

void render() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool input_waiting() {
#if IMGUI_VERSION_NUM < 18700
  return false;
#else
  return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
#endif
}

bool enter_pressed() {
#if IMGUI_VERSION_NUM < 18700
  return ImGui::IsKeyPressed(GLFW_KEY_ENTER) || ImGui::IsKeyPressed(GLFW_KEY_KP_ENTER);
#else
  return ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter);
#endif
}

#if IMGUI_VERSION_NUM >= 19200

// Glyphs are rasterised as they are needed, at the screen's density.
void clear_fonts() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  while (!atlas.Fonts.empty()) atlas.RemoveFont(atlas.Fonts.back());
}
void fonts_added(float /*oversize*/) {}
float font_oversize(float /*pixels_per_unit*/) { return 1; }

#else

void clear_fonts() {
  ImGui_ImplOpenGL3_NewFrame();  // Or the first frame would make a second texture.
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui::GetIO().Fonts->Clear();
}
void fonts_added(float oversize) {
  ImGui::GetIO().FontGlobalScale = 1 / oversize;
  ImGui_ImplOpenGL3_CreateFontsTexture();
}
float font_oversize(float pixels_per_unit) { return pixels_per_unit; }

#endif

// 1.92.8 swapped the thickness and the flags.
void stroke_path(ImDrawList& list, ImU32 color, float thickness, bool closed) {
  const ImDrawFlags flags = closed ? ImDrawFlags_Closed : ImDrawFlags_None;
#if IMGUI_VERSION_NUM >= 19280
  list.PathStroke(color, thickness, flags);
#else
  list.PathStroke(color, flags, thickness);
#endif
}

void stroke_rect(ImDrawList& list, ImVec2 min, ImVec2 max, ImU32 color, float rounding, float thickness) {
  list.PathRect({min.x + 0.5F, min.y + 0.5F}, {max.x - 0.5F, max.y - 0.5F}, rounding);
  stroke_path(list, color, thickness, /*closed=*/true);
}

}  // namespace reelay::ui::compat

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "filters/core/picture/geometry.hpp"

struct GLFWwindow;

namespace reelay::ui {

/// What the user did since the last look.
struct WindowInput {
  bool any = false;               ///< Also set by the mouse, and by a window that needs drawing again.
  std::vector<std::string> keys;  ///< Named as on the keys sheet: "G", "Ctrl+Shift+Z", "Space", "?".
  std::string repeated_key;       ///< One that is held down.
  bool close_requested = false;
  std::vector<std::string> dropped_files;
};

/// The one window, with its OpenGL and ImGui contexts. For the main thread alone, except `wake`.
class Window {
 public:
  /// The size is in pixels of a 96 dpi screen, and shrinks to fit a small one. Throws if there is no display.
  Window(Size size, Size least);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// It begins unseen, so that a start that fails flashes nothing. This also restores it.
  void show();
  /// Sleeps until there is input, `wake` is called or the time is up.
  WindowInput wait(double seconds);
  static void wake();

  /// What is drawn with OpenGL between these two lies under all that ImGui draws.
  void begin_frame();
  void end_frame();

  bool hidden() const;
  bool fullscreen() const;
  void set_fullscreen(bool on);
  void set_title(const std::string& title);
  void set_clipboard(const std::string& text);
  /// Outside full screen, in the constructor's units.
  Size size() const;

  /// Pixels of the screen to one of a 96 dpi screen.
  float density() const;
  /// Pixels of the screen to a unit of the window's coordinates: 1 on X11, the density on Wayland.
  float pixels_per_unit() const;
  const std::string& renderer() const { return renderer_; }
  bool software_rendered() const;

 private:
  struct Library;
  struct Destroy {
    void operator()(GLFWwindow* window) const;
  };

  void listen();

  std::unique_ptr<Library> library_;
  std::unique_ptr<GLFWwindow, Destroy> handle_;
  WindowInput input_;
  std::vector<int> pressed_;
  Point windowed_place_;
  Size windowed_size_;
  std::string renderer_;
  std::string title_;
};

}  // namespace reelay::ui

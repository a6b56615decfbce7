#include "ui/window/window.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <span>
#include <utility>

#include "base/error.hpp"
#include "ui/window/imgui_compat.hpp"
#include "ui/window/opengl.hpp"

namespace reelay::ui {
namespace {

Error no_window(std::string_view what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  return {Fault::runtime, fmt::format("{} ({}); 'reelay convert' filters video without a window", what,
                                      cause != nullptr ? cause : "no cause given")};
}

/// The letter that the keyboard's layout puts on the key; on a layout without Latin letters, the US one.
std::string letter_on(int key, int scancode) {
  const char* label = glfwGetKeyName(key, scancode);
  const auto first = static_cast<unsigned char>(label != nullptr ? label[0] : '\x80');
  const int letter = first < 0x80 ? std::toupper(first) : key;
  return letter >= 'A' && letter <= 'Z' ? std::string(1, static_cast<char>(letter)) : "";
}

/// Empty for digits and signs, which arrive as characters.
std::string key_name(int key, int scancode) {
  switch (key) {
    case GLFW_KEY_SPACE: return "Space";
    case GLFW_KEY_ESCAPE: return "Esc";
    case GLFW_KEY_TAB: return "Tab";
    case GLFW_KEY_ENTER:
    case GLFW_KEY_KP_ENTER: return "Enter";
    case GLFW_KEY_LEFT: return "Left";
    case GLFW_KEY_RIGHT: return "Right";
    case GLFW_KEY_UP: return "Up";
    case GLFW_KEY_DOWN: return "Down";
    case GLFW_KEY_HOME: return "Home";
    case GLFW_KEY_F1: return "F1";
    case GLFW_KEY_F11: return "F11";
    default: return letter_on(key, scancode);
  }
}

bool moves_something(int key) { return key == GLFW_KEY_TAB || (key >= GLFW_KEY_RIGHT && key <= GLFW_KEY_UP); }

std::string modifier_prefix(int key, int modifiers) {
  if ((modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0) return "Alt+";
  const bool shifted = (modifiers & GLFW_MOD_SHIFT) != 0;
  if ((modifiers & GLFW_MOD_CONTROL) == 0) return shifted && moves_something(key) ? "Shift+" : "";
  return shifted ? "Ctrl+Shift+" : "Ctrl+";
}

/// The monitor that holds the middle of the window.
GLFWmonitor* monitor_under(Point middle) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    Point corner;
    glfwGetMonitorPos(monitor, &corner.x, &corner.y);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    if (mode != nullptr && middle.x >= corner.x && middle.x < corner.x + mode->width &&
        middle.y >= corner.y && middle.y < corner.y + mode->height)
      return monitor;
  }
  return glfwGetPrimaryMonitor();
}

Size scaled_size(Size size, float factor) {
  const auto scale = [&](int side) {
    return static_cast<int>(std::lround(static_cast<float>(side) * factor));
  };
  return {scale(size.width), scale(size.height)};
}

Size within_screen(Size size) {
  Size screen;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.width, &screen.height);
  if (screen.area() == 0) return size;
  return {std::min(size.width, screen.width), std::min(size.height, screen.height)};
}

}  // namespace

struct Window::Library {
  Library() {
    if (glfwInit() == GLFW_TRUE) return;
    const bool only_wayland = std::getenv("WAYLAND_DISPLAY") != nullptr && std::getenv("DISPLAY") == nullptr;
    throw no_window(only_wayland ? "cannot reach Wayland directly, so the desktop has to run Xwayland"
                                 : "there is no display to open a window on");
  }
  ~Library() { glfwTerminate(); }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
};

void Window::Destroy::operator()(GLFWwindow* window) const { glfwDestroyWindow(window); }

Window::Window(Size size, Size least) : library_(std::make_unique<Library>()) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  // A software renderer has fast paths for a plain colour buffer.
  for (const int unused : {GLFW_DEPTH_BITS, GLFW_STENCIL_BITS, GLFW_ALPHA_BITS}) glfwWindowHint(unused, 0);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "Reelay");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "reelay");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "reelay");
#endif
  handle_.reset(glfwCreateWindow(size.width, size.height, "Reelay", nullptr, nullptr));
  if (!handle_) throw no_window("cannot open a window with OpenGL 3.3");

  const float units = density() / pixels_per_unit();
  size = within_screen(scaled_size(size, units));
  least = within_screen(scaled_size(least, units));
  glfwSetWindowSize(handle_.get(), size.width, size.height);
  glfwSetWindowSizeLimits(handle_.get(), least.width, least.height, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(handle_.get());
  glfwSwapInterval(1);
  const auto* name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  renderer_ = name != nullptr ? name : "";
  listen();
  compat::start(handle_.get());  // After `listen`, since it passes events on to the callbacks that it finds.
}

void Window::show() {
  if (hidden()) glfwRestoreWindow(handle_.get());
  glfwShowWindow(handle_.get());
}

void Window::set_clipboard(const std::string& text) { glfwSetClipboardString(handle_.get(), text.c_str()); }

Window::~Window() { compat::stop(); }

void Window::listen() {
  static constexpr auto touch = [](GLFWwindow* window) -> Window& {
    auto& self = *static_cast<Window*>(glfwGetWindowUserPointer(window));
    self.input_.any = true;
    return self;
  };
  constexpr auto note = [](GLFWwindow* window, auto...) { touch(window); };
  GLFWwindow* handle = handle_.get();
  glfwSetWindowUserPointer(handle, this);
  glfwSetCursorPosCallback(handle, note);
  glfwSetCursorEnterCallback(handle, note);
  glfwSetMouseButtonCallback(handle, note);
  glfwSetScrollCallback(handle, note);
  glfwSetWindowFocusCallback(handle, note);
  glfwSetWindowRefreshCallback(handle, note);
  glfwSetFramebufferSizeCallback(handle, note);
  glfwSetWindowContentScaleCallback(handle, note);
  glfwSetWindowIconifyCallback(handle, note);
  glfwSetWindowCloseCallback(handle, [](GLFWwindow* window) { touch(window).input_.close_requested = true; });
  glfwSetKeyCallback(handle, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    Window& self = touch(window);
    if (action == GLFW_RELEASE) return;
    self.pressed_.push_back(key);
    const std::string name = key_name(key, scancode);
    if (name.empty()) return;
    if (action == GLFW_PRESS) {
      self.input_.keys.push_back(modifier_prefix(key, modifiers) + name);
    } else if (moves_something(key)) {
      self.input_.repeated_key = modifier_prefix(key, modifiers) + name;
    }
  });
  glfwSetCharCallback(handle, [](GLFWwindow* window, unsigned code) {
    const auto sign = static_cast<int>(code);
    if (code < 0x80 && (std::ispunct(sign) != 0 || std::isdigit(sign) != 0))
      touch(window).input_.keys.emplace_back(1, static_cast<char>(sign));
  });
  glfwSetDropCallback(handle, [](GLFWwindow* window, int count, const char** paths) {
    touch(window).input_.dropped_files.assign(paths, paths + count);
  });
}

WindowInput Window::wait(double seconds) {
  if (seconds > 0 && !input_.any) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(input_, {});
}

void Window::wake() { glfwPostEmptyEvent(); }

void Window::begin_frame() {
  Size pixels;
  glfwGetFramebufferSize(handle_.get(), &pixels.width, &pixels.height);
  glViewport(0, 0, pixels.width, pixels.height);
  compat::new_frame(handle_.get(), std::exchange(pressed_, {}));
}

void Window::end_frame() {
  compat::render();
  glfwSwapBuffers(handle_.get());
}

bool Window::hidden() const { return glfwGetWindowAttrib(handle_.get(), GLFW_ICONIFIED) == GLFW_TRUE; }

bool Window::fullscreen() const { return glfwGetWindowMonitor(handle_.get()) != nullptr; }

void Window::set_fullscreen(bool on) {
  if (on == fullscreen()) return;
  Point& place = windowed_place_;
  Size& size = windowed_size_;
  if (!on) {
    glfwSetWindowMonitor(handle_.get(), nullptr, place.x, place.y, size.width, size.height, GLFW_DONT_CARE);
    return;
  }
  glfwGetWindowPos(handle_.get(), &place.x, &place.y);
  glfwGetWindowSize(handle_.get(), &size.width, &size.height);
  GLFWmonitor* monitor = monitor_under({place.x + size.width / 2, place.y + size.height / 2});
  if (const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr)
    glfwSetWindowMonitor(handle_.get(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle_.get(), title.c_str());
}

Size Window::size() const {
  Size size = windowed_size_;
  if (!fullscreen()) glfwGetWindowSize(handle_.get(), &size.width, &size.height);
  return scaled_size(size, pixels_per_unit() / density());
}

float Window::density() const {
  float scale = 1;
  glfwGetWindowContentScale(handle_.get(), &scale, nullptr);
  return std::clamp(scale, 1.0F, 4.0F);
}

float Window::pixels_per_unit() const {
  int pixels = 0;
  int units = 0;
  glfwGetFramebufferSize(handle_.get(), &pixels, nullptr);
  glfwGetWindowSize(handle_.get(), &units, nullptr);
  // Rounded to the compositor's steps, or every width would give a slightly different answer.
  constexpr float steps = 20;
  if (pixels <= units || units == 0) return 1;
  return std::round(steps * static_cast<float>(pixels) / static_cast<float>(units)) / steps;
}

bool Window::software_rendered() const {
  return renderer_.starts_with("llvmpipe") || renderer_.starts_with("softpipe");
}

}  // namespace reelay::ui

#pragma once

#include <memory>
#include <optional>
#include <string>

#include "pipeline/backend.hpp"
#include "ui/model/messages.hpp"
#include "ui/player/screen.hpp"
#include "ui/window/texture.hpp"

namespace reelay::ui {

class Window;

/// The video's textures, and the way that frames take to them: straight from device memory where CUDA and
/// OpenGL share a GPU, and through host memory elsewhere. For the main thread alone.
class Display {
 public:
  Display(const Window& window, std::shared_ptr<Backend> backend, Messages& messages);

  ScreenOptions screen_options() const;
  /// Empty while interop is in use.
  const std::string& why_no_interop() const { return why_no_interop_; }

  void show(const Shot& shot);
  /// What `after` holds.
  const std::optional<Frame>& picture() const { return picture_; }
  /// What `before` holds, if it is of the same moment.
  const std::optional<Frame>& picture_before() const { return picture_before_; }
  std::optional<Frame> before_on_host() const;

  Texture after;
  Texture before;

 private:
  void upload(Texture& texture, const Frame& frame);
  Frame on_host(const Frame& frame) const;
  void give_up_interop(const std::string& cause);

  const Window& window_;
  std::shared_ptr<Backend> backend_;
  Messages& messages_;
  std::string why_no_interop_;
  std::optional<Frame> picture_;
  std::optional<Frame> picture_before_;
};

}  // namespace reelay::ui

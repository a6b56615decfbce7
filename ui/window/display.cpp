#include "ui/window/display.hpp"

#include <fmt/core.h>

#include "ui/window/window.hpp"

namespace reelay::ui {

Display::Display(const Window& window, std::shared_ptr<Backend> backend, Messages& messages)
    : window_(window), backend_(std::move(backend)), messages_(messages) {
  const std::optional<int> device = backend_->cuda_device();
  if (!device) {
    why_no_interop_ = "the filters run on the CPU";
    return;
  }
  try {
    Texture::try_interop(*device);
  } catch (const Error& error) {
    give_up_interop(error.what());
  }
}

void Display::give_up_interop(const std::string& cause) {
  why_no_interop_ = fmt::format("CUDA cannot write to the textures of {} ({})", window_.renderer(), cause);
  messages_.say(
      fmt::format("frames reach the window through a host copy: {}. On a hybrid laptop, start with "
                  "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia",
                  why_no_interop_));
}

ScreenOptions Display::screen_options() const {
  const bool interop = why_no_interop_.empty();
  // BGRA is the window's own order, which spares a software renderer a pass over every frame.
  return {.on_device = interop,
          .packing = interop ? Packing::rgba : Packing::bgra,
          .largest_side = Texture::largest_side(),
          .wake = Window::wake};
}

void Display::show(const Shot& shot) {
  upload(after, shot.after);
  picture_ = shot.after;
  picture_before_ = shot.before;
  if (shot.before) upload(before, *shot.before);
}

Frame Display::on_host(const Frame& frame) const {
  return frame.memory == Memory::device ? backend_->copy(frame, backend_->host_pool()) : frame;
}

std::optional<Frame> Display::before_on_host() const {
  return picture_before_ ? std::optional(on_host(*picture_before_)) : std::nullopt;
}

void Display::upload(Texture& texture, const Frame& frame) {
  if (why_no_interop_.empty()) {
    try {
      texture.upload(frame, backend_->cuda_device());
      return;
    } catch (const Error& error) {
      give_up_interop(error.what());
    }
  }
  texture.upload(on_host(frame));
}

}  // namespace reelay::ui

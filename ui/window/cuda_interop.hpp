#pragma once

#include <memory>

#include "pipeline/frame.hpp"

namespace reelay::ui {

/// An RGBA8 texture that CUDA writes to. It must go before the texture is resized or deleted.
class SharedTexture {
 public:
  /// Throws when the current OpenGL context is not on this GPU.
  SharedTexture(unsigned gl_texture, int cuda_device);
  ~SharedTexture();
  SharedTexture(const SharedTexture&) = delete;
  SharedTexture& operator=(const SharedTexture&) = delete;

  /// From device memory. Complete on return, so the frame may go back to its pool.
  void copy_from(const Frame& frame);

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace reelay::ui

#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "pipeline/frame.hpp"
#include "ui/model/view_geometry.hpp"

namespace reelay::ui {

class SharedTexture;

/// A picture in OpenGL's memory. For the main thread alone.
class Texture {
 public:
  Texture();
  ~Texture();
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;

  /// The longest side that this renderer takes.
  static int largest_side();
  /// Throws, with the cause, if CUDA cannot write to this window's textures.
  static void try_interop(int cuda_device);

  /// Takes 8-bit RGBA or BGRA from host memory, and RGBA from that of `cuda_device`.
  void upload(const Frame& frame, std::optional<int> cuda_device = {});
  /// Draws at once, under all that ImGui draws: the part of `place` that lies within `clip`.
  void draw(const Box& place, const Box& clip);

 private:
  void allocate(Size size, Packing packing);
  int mipmap_level(float shrink);

  unsigned name_ = 0;
  unsigned framebuffer_ = 0;
  Size size_;
  bool has_mipmaps_ = false;
  bool mipmaps_current_ = false;
  std::unique_ptr<SharedTexture> shared_;
};

/// Fills at once, under all that ImGui draws. To a software renderer this is far cheaper than blending.
void clear_box(const Box& box, std::uint32_t color);

}  // namespace reelay::ui

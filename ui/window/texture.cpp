#include "ui/window/texture.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "ui/window/cuda_interop.hpp"
#include "ui/window/opengl.hpp"

namespace reelay::ui {
namespace {

/// OpenGL counts the screen's pixels, and rows from the bottom.
Point to_framebuffer(Vec point) {
  const ImGuiIO& io = ImGui::GetIO();
  return {static_cast<int>(std::lround(point.x * io.DisplayFramebufferScale.x)),
          static_cast<int>(std::lround((io.DisplaySize.y - point.y) * io.DisplayFramebufferScale.y))};
}

class Scissor {
 public:
  explicit Scissor(const Box& box) {
    const Point top_left = to_framebuffer(box.min);
    const Point bottom_right = to_framebuffer(box.max);
    glEnable(GL_SCISSOR_TEST);
    glScissor(top_left.x, bottom_right.y, std::max(bottom_right.x - top_left.x, 0),
              std::max(top_left.y - bottom_right.y, 0));
  }
  ~Scissor() { glDisable(GL_SCISSOR_TEST); }
  Scissor(const Scissor&) = delete;
  Scissor& operator=(const Scissor&) = delete;
};

/// Along one axis: the whole texels that cover a stretch of the screen, and where they lie on it.
struct TexelRun {
  TexelRun(int texels, float picture_from, float picture_to, float seen_from, float seen_to) {
    const float texel = (picture_to - picture_from) / static_cast<float>(texels);
    first = std::max(static_cast<int>(std::floor((seen_from - picture_from) / texel)), 0);
    end = std::min(static_cast<int>(std::ceil((seen_to - picture_from) / texel)), texels);
    from = picture_from + static_cast<float>(first) * texel;
    to = picture_from + static_cast<float>(end) * texel;
  }
  int first, end;
  float from, to;
};

GLenum gl_format(Packing packing) { return packing == Packing::bgra ? GL_BGRA : GL_RGBA; }

}  // namespace

Texture::Texture() { glGenFramebuffers(1, &framebuffer_); }

Texture::~Texture() {
  shared_.reset();
  glDeleteFramebuffers(1, &framebuffer_);
  glDeleteTextures(1, &name_);
}

int Texture::largest_side() {
  int side = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
  return side;
}

void Texture::try_interop(int cuda_device) {
  Texture probe;
  probe.allocate({16, 16}, Packing::rgba);
  probe.shared_ = std::make_unique<SharedTexture>(probe.name_, cuda_device);
}

void Texture::allocate(Size size, Packing packing) {
  shared_.reset();
  glDeleteTextures(1, &name_);
  glGenTextures(1, &name_);
  glBindTexture(GL_TEXTURE_2D, name_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  // CUDA needs the sized format. The unsized one lets Mesa store BGRA as it comes.
  glTexImage2D(GL_TEXTURE_2D, 0, packing == Packing::bgra ? GL_RGBA : GL_RGBA8, size.width, size.height, 0,
               gl_format(packing), GL_UNSIGNED_BYTE, nullptr);
  size_ = size;
  has_mipmaps_ = false;
}

void Texture::upload(const Frame& frame, std::optional<int> cuda_device) {
  const Packing packing = frame.format.pixels.packing;
  if (frame.format.size != size_) allocate(frame.format.size, packing);
  mipmaps_current_ = false;
  if (frame.memory == Memory::device) {
    if (!shared_) shared_ = std::make_unique<SharedTexture>(name_, cuda_device.value_or(0));
    shared_->copy_from(frame);
    return;
  }
  glBindTexture(GL_TEXTURE_2D, name_);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, static_cast<int>(frame.view.pitch[0] / 4));
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, gl_format(packing), GL_UNSIGNED_BYTE,
                  frame.view.data[0]);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

/// Bilinear sampling skips pixels once it shrinks by more than two, and fine detail then shimmers.
int Texture::mipmap_level(float shrink) {
  if (shrink <= 2) return 0;
  if (!mipmaps_current_) {
    if (!has_mipmaps_) shared_.reset();  // The first mipmaps give the texture new storage.
    glBindTexture(GL_TEXTURE_2D, name_);
    glGenerateMipmap(GL_TEXTURE_2D);
    has_mipmaps_ = mipmaps_current_ = true;
  }
  return static_cast<int>(std::log2(std::min(shrink, static_cast<float>(size_.width))));
}

void Texture::draw(const Box& place, const Box& clip) {
  const Box seen = place.within(clip);
  if (name_ == 0 || seen.width() < 1 || seen.height() < 1) return;
  const float shrink =
      static_cast<float>(size_.width) / (place.width() * ImGui::GetIO().DisplayFramebufferScale.x);
  const int level = mipmap_level(shrink);
  // With one texel to spare, for bilinear sampling at the clip's edge.
  const Box covered = seen.inset(-1 / shrink);
  const TexelRun x(std::max(size_.width >> level, 1), place.min.x, place.max.x, covered.min.x, covered.max.x);
  const TexelRun y(std::max(size_.height >> level, 1), place.min.y, place.max.y, covered.min.y,
                   covered.max.y);
  const Point from = to_framebuffer({x.from, y.from});
  const Point to = to_framebuffer({x.to, y.to});

  constexpr float visible_pixel = 6;  // Whoever zooms in this far wants to see the pixels.
  const Scissor scissor(seen);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name_, level);
  glBlitFramebuffer(x.first, y.first, x.end, y.end, from.x, from.y, to.x, to.y, GL_COLOR_BUFFER_BIT,
                    shrink * visible_pixel < 1 ? GL_NEAREST : GL_LINEAR);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

void clear_box(const Box& box, std::uint32_t color) {
  const ImVec4 shares = ImGui::ColorConvertU32ToFloat4(color);
  const Scissor scissor(box);
  glClearColor(shares.x, shares.y, shares.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

}  // namespace reelay::ui

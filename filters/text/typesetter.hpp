#pragma once

#include <memory>
#include <optional>
#include <string>

#include "filters/placement.hpp"
#include "filters/text/drawing.hpp"

namespace reelay {

inline constexpr const char* usual_font = "sans-serif";

/// Plain text, which is never read as markup.
struct Caption {
  std::string text;
  Box area;  ///< Of the frame. The text is anchored in it, wrapped to its width and cut off at its edges.
  Anchor anchor;
  int size = 0;  ///< Of a line, in pixels.
  Rgb color{255, 255, 255};
  std::optional<Rgb> box;
  std::string font = usual_font;
};

/// Shapes and draws text with libass. For one thread at a time.
class Typesetter {
 public:
  /// For frames with pixels of that shape. `sample` has all the letters beyond ASCII that it will draw.
  Typesetter(Ratio pixel_aspect, std::string_view sample);
  ~Typesetter();
  Typesetter(const Typesetter&) = delete;
  Typesetter& operator=(const Typesetter&) = delete;

  /// Returns the box around its ink.
  Box draw(const Caption& caption, Drawing& drawing);

  /// Takes the texts that `draw_cues` draws, on frames of that size.
  void load(const Cues& cues, Size frame);
  /// False, with nothing drawn, if they look as they did at the last call.
  bool draw_cues(double seconds, Drawing& drawing);

 private:
  struct Renderer;
  struct Script;

  Ratio pixel_aspect_;
  std::unique_ptr<Renderer> renderer_;
  std::unique_ptr<Script> script_;
};

/// A line for the user if text in that font would be drawn in another, or not at all.
std::optional<std::string> trouble_with_font(const std::string& family, std::string_view text = {});

}  // namespace reelay

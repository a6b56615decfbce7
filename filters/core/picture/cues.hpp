#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "filters/core/picture/geometry.hpp"
#include "filters/core/picture/time_span.hpp"

namespace reelay {

/// A small picture with a palette.
struct Sprite {
  Size size;
  std::vector<std::uint8_t> indexes;
  std::array<std::uint32_t, 256> palette{};  ///< Alpha in the highest byte, then red, green and blue.
};

/// All subtitles of one file or track.
struct Cues {
  bool has_own_fonts() const { return !fonts.empty() || header.find("[Fonts]") != std::string::npos; }

  struct Text {
    TimeSpan span;
    std::string event;  ///< Of ASS, as Matroska stores it.
  };

  struct Image {
    TimeSpan span;
    Size canvas;  ///< Empty if it is the video's.
    Point corner;
    Sprite sprite;
  };

  std::string header;              ///< Of ASS.
  bool is_styled = false;          ///< The header is its author's, and not a stand-in.
  std::vector<std::string> fonts;  ///< Whole files.
  std::vector<Text> texts;
  std::vector<Image> images;
};

}  // namespace reelay

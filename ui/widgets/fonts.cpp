#include "ui/widgets/fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "ui/window/imgui_compat.hpp"

namespace reelay::ui {
namespace {

struct FontSpec {
  float size;
  bool bold;
};

constexpr std::array<FontSpec, 4> font_specs{{{16, false}, {14, false}, {16, true}, {21, true}}};
/// Latin-1, and the signs that the window itself writes. Pairs of first and last, ended by 0.
constexpr std::array<ImWchar, 7> usual_glyphs{0x20, 0xFF, 0x2013, 0x2026, 0x2192, 0x2192, 0};

/// A font file, and the glyphs to take from it. The atlas borrows both.
struct Face {
  std::vector<char> bytes;
  int index = 0;
  std::vector<ImWchar> ranges;
};

struct FontLibrary {
  float scale = 0;
  float oversize = 0;
  std::set<ImWchar> wanted;
  std::size_t loaded = 0;                  ///< How many of `wanted` the atlas knows.
  std::array<std::vector<Face>, 2> faces;  ///< Regular and bold.
  std::array<ImFont*, font_specs.size()> fonts{};
} font_library;

/// Empty unless it is an outline font of a kind that ImGui reads.
std::vector<char> read_font(const FcPattern* font) {
  FcChar8* path = nullptr;
  FcBool color = FcFalse;
  FcBool outline = FcFalse;
  FcPatternGetBool(font, FC_COLOR, 0, &color);
  FcPatternGetBool(font, FC_OUTLINE, 0, &outline);
  if (FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch || color == FcTrue || outline == FcFalse)
    return {};
  std::ifstream file(reinterpret_cast<const char*>(path), std::ios::binary | std::ios::ate);
  std::vector<char> bytes(std::max<std::streamoff>(file.tellg(), 4));
  file.seekg(0).read(bytes.data(), std::ssize(bytes));
  const std::string_view magic(bytes.data(), 4);
  const bool known = magic == std::string_view("\0\1\0\0", 4) || magic == "OTTO" || magic == "ttcf";
  return file && known ? bytes : std::vector<char>{};
}

/// The system's fonts, the most fitting first.
std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)> ranked_fonts(bool bold) {
  const std::string name =
      std::string("Inter,Noto Sans,Roboto,Ubuntu,sans-serif") + (bold ? ":semibold" : "");
  const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> pattern(
      FcNameParse(reinterpret_cast<const FcChar8*>(name.c_str())), FcPatternDestroy);
  FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
  FcDefaultSubstitute(pattern.get());
  FcResult result = FcResultMatch;
  return {FcFontSort(nullptr, pattern.get(), FcTrue, nullptr, &result), FcFontSetDestroy};
}

/// The best font, then as many more as it takes to cover `missing`.
std::vector<Face> find_faces(bool bold, std::set<ImWchar> missing) {
  std::vector<Face> faces;
  const auto ranked = ranked_fonts(bold);
  if (!ranked) return faces;
  for (const FcPattern* font : std::span(ranked->fonts, ranked->nfont)) {
    FcCharSet* covered = nullptr;
    if (FcPatternGetCharSet(font, FC_CHARSET, 0, &covered) != FcResultMatch) continue;
    const auto has = [&](ImWchar code) { return FcCharSetHasChar(covered, code) == FcTrue; };
    if (faces.empty() ? !has('a') : std::ranges::none_of(missing, has)) continue;
    Face face{.bytes = read_font(font)};
    if (face.bytes.empty()) continue;
    FcPatternGetInteger(font, FC_INDEX, 0, &face.index);
    face.index &= 0xFFFF;  // The high bits name an instance of a variable font.
    for (const ImWchar code : missing)
      if (has(code)) face.ranges.insert(face.ranges.end(), 2, code);
    std::erase_if(missing, has);
    if (faces.empty()) face.ranges.insert(face.ranges.end(), usual_glyphs.begin(), usual_glyphs.end());
    face.ranges.push_back(0);
    faces.push_back(std::move(face));
  }
  return faces;
}

ImFont* add_font(std::vector<Face>& faces, float pixels) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.SizePixels = pixels;
  if (faces.empty()) return atlas.AddFontDefault(&config);
  config.FontDataOwnedByAtlas = false;
  config.RasterizerMultiply = 1.15F;  // Light text on dark looks thin without it.
  ImFont* font = nullptr;
  for (Face& face : faces) {
    config.FontNo = static_cast<decltype(config.FontNo)>(face.index);
    config.MergeMode = font != nullptr;
    font = atlas.AddFontFromMemoryTTF(face.bytes.data(), static_cast<int>(face.bytes.size()), pixels, &config,
                                      face.ranges.data());
  }
  return font;
}

}  // namespace

void update_fonts(float scale, float pixels_per_unit) {
  FontLibrary& library = font_library;
  const float oversize = compat::font_oversize(pixels_per_unit);
  if (scale == library.scale && oversize == library.oversize && !fonts_outdated()) return;
  library.scale = scale;
  library.oversize = oversize;
  library.loaded = library.wanted.size();
  compat::clear_fonts();
  library.faces = {find_faces(false, library.wanted), find_faces(true, library.wanted)};
  for (std::size_t i = 0; i < font_specs.size(); ++i) {
    library.fonts[i] =
        add_font(library.faces[font_specs[i].bold ? 1 : 0], font_size(static_cast<Font>(i)) * oversize);
  }
  compat::fonts_added(oversize);
}

void want_glyphs(std::string_view text) {
  constexpr std::size_t most_glyphs = 2000;  // Keeps the atlas within any renderer's largest texture.
  while (!text.empty() && font_library.wanted.size() < most_glyphs) {
    unsigned code = 0;
    text.remove_prefix(std::max(ImTextCharFromUtf8(&code, text.data(), text.data() + text.size()), 1));
    bool usual = code < usual_glyphs[0];
    for (std::size_t i = 0; usual_glyphs[i] != 0; i += 2)
      usual = usual || (code >= usual_glyphs[i] && code <= usual_glyphs[i + 1]);
    if (!usual) font_library.wanted.insert(static_cast<ImWchar>(code));
  }
}

bool fonts_outdated() { return font_library.loaded != font_library.wanted.size(); }

bool uses_builtin_font() { return font_library.faces[0].empty() || font_library.faces[1].empty(); }

ImFont* font_of(Font font) { return font_library.fonts.at(static_cast<std::size_t>(font)); }

float font_size(Font font) {
  return std::round(font_specs.at(static_cast<std::size_t>(font)).size * font_library.scale);
}

}  // namespace reelay::ui

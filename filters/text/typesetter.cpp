#include "filters/text/typesetter.hpp"

#include <ass/ass.h>
#include <fmt/core.h>
#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <mutex>
#include <new>
#include <utility>

#include "base/handle.hpp"
#include "base/text.hpp"

namespace reelay {
namespace {

template <auto destroy, class Object>
Handle<Object*, destroy> owned(Object* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return Handle<Object*, destroy>(handle);
}

constexpr int each_lines_own_direction = -1;  // As a style's encoding.

/// A word joiner parts a backslash from what follows it, and libass drops plain spaces at a line's ends.
std::string without_markup(std::string_view text) {
  std::string plain;
  for (const char letter : text) {
    const bool begins_line = plain.empty() || plain.ends_with("\\N");
    switch (letter) {
      case '\\': plain += "\\\u2060"; break;
      case '{': plain += "\\{"; break;
      case '\n': plain += "\\N"; break;
      case ' ': plain += begins_line ? "\\h" : " "; break;
      default: plain += letter;
    }
  }
  return plain;
}

std::uint32_t ass_color(const Rgb& color) {
  return static_cast<std::uint32_t>(color[0] << 16 | color[1] << 8 | color[2]) << 8;
}

std::vector<Ink> inks_of(const ASS_Image* image, Point corner) {
  std::vector<Ink> inks;
  for (; image != nullptr; image = image->next) {
    const auto part = [&](int shift) { return static_cast<int>(image->color >> shift & 255); };
    inks.push_back({Box{0, 0, image->w, image->h}.moved({corner.x + image->dst_x, corner.y + image->dst_y}),
                    image->bitmap,
                    image->stride,
                    {part(24), part(16), part(8)},
                    1 - static_cast<float>(part(0)) / 255});
  }
  return inks;
}

void set_style(ASS_Style& style, const Caption& caption, int padding) {
  constexpr int outlined = 1;
  constexpr int boxed = 4;
  constexpr std::array rows{VALIGN_TOP, VALIGN_CENTER, VALIGN_SUB};
  const bool is_dark = caption.color[0] + 2 * caption.color[1] + caption.color[2] < 256;
  style.Name = strdup("Default");  // The track frees its texts.
  style.FontName = strdup(caption.font.c_str());
  style.FontSize = caption.size;
  style.PrimaryColour = ass_color(caption.color);
  style.BackColour = ass_color(caption.box.value_or(Rgb{}));
  style.ScaleX = style.ScaleY = 1;
  style.BorderStyle = caption.box ? boxed : outlined;
  style.Outline = caption.box || is_dark ? 0 : caption.size / 24.0;
  style.Shadow = padding;
  style.Alignment = rows.at(caption.anchor.side.y) | (HALIGN_LEFT + caption.anchor.side.x);
  style.MarginL = padding + std::clamp(caption.anchor.inward.x, 0, caption.area.width() / 2);
  style.MarginR = padding;
  style.Encoding = each_lines_own_direction;
}

/// FFmpeg's stand-in is for a 4:3 picture, and far too large on an upright one.
void restyle_plain_cues(ASS_Track& track, double aspect) {
  constexpr int shorter_side = 288;
  track.PlayResX = static_cast<int>(std::lround(shorter_side * std::max(aspect, 1.0)));
  track.PlayResY = static_cast<int>(std::lround(shorter_side / std::min(aspect, 1.0)));
  track.ScaledBorderAndShadow = track.Kerning = 1;
  ass_track_set_feature(&track, ASS_FEATURE_WRAP_UNICODE, 1);
  for (ASS_Style& style : std::span(track.styles, track.n_styles)) {
    style.FontSize = 18;
    style.MarginL = style.MarginR = 12;
    style.MarginV = track.PlayResY / (aspect < 1 ? 8 : 20);
    style.Encoding = each_lines_own_direction;
  }
}

/// In milliseconds, from the first to just before the second.
using Stretch = std::pair<long long, long long>;

bool is_animated(const ASS_Event& event) {
  const std::string_view text = event.Text != nullptr ? event.Text : "";
  const auto has = [&](std::string_view tag) { return text.find(tag) != std::string_view::npos; };
  return (event.Effect != nullptr && event.Effect[0] != 0) ||
         std::ranges::any_of(std::array{"\\t", "\\move", "\\fad", "\\k", "\\K"}, has);
}

/// The time around `now` in which the cues look the same. libass would shape them again for every frame.
Stretch steady_stretch(const ASS_Track& track, long long now) {
  Stretch steady{LLONG_MIN, LLONG_MAX};
  for (const ASS_Event& event : std::span(track.events, track.n_events)) {
    const long long end = event.Start + event.Duration;
    if (event.Start <= now && now < end && is_animated(event)) return {};
    for (const long long edge : {event.Start, end}) {
      if (edge <= now) steady.first = std::max(steady.first, edge);
      if (edge > now) steady.second = std::min(steady.second, edge);
    }
  }
  return steady;
}

/// The first one, if any.
std::string_view letter_without_font(std::string_view text) {
  static const auto covered = [] {
    const auto any_font = owned<FcPatternDestroy>(FcPatternCreate());
    FcCharSet* letters = nullptr;
    FcResult result{};
    const auto fonts =
        owned<FcFontSetDestroy>(FcFontSort(nullptr, any_font.get(), FcTrue, &letters, &result));
    return owned<FcCharSetDestroy>(letters);
  }();
  constexpr FcChar32 first_beyond_controls = 0xa0;
  FcChar32 letter = 0;
  for (int length = 0; !text.empty(); text.remove_prefix(length)) {
    length =
        FcUtf8ToUcs4(reinterpret_cast<const FcChar8*>(text.data()), &letter, static_cast<int>(text.size()));
    if (length <= 0) break;
    if (letter >= first_beyond_controls && FcCharSetHasChar(covered.get(), letter) == FcFalse)
      return text.substr(0, length);
  }
  return {};
}

}  // namespace

struct Typesetter::Script {
  Handle<ASS_Track*, ass_free_track> track;
  Size frame;
  bool has_own_fonts = false;
  bool was_drawn = false;
  Stretch steady;  ///< Around the last drawing.
};

/// Finding the fonts takes some tens of milliseconds, which a slider must not cost, so renderers are reused.
struct Typesetter::Renderer {
  struct Spares {
    std::mutex mutex;
    std::vector<std::unique_ptr<Renderer>> renderers;
  };

  static Spares& spares() {
    static Spares all;
    return all;
  }

  /// libass takes a missing letter from the fonts that have stepped in before. So a renderer that has drawn
  /// other letters may choose another font than a new one, and gives way to that.
  static std::unique_ptr<Renderer> take_spare(const std::string& rare_letters) {
    auto& [mutex, renderers] = spares();
    const std::scoped_lock lock(mutex);
    if (renderers.empty()) return nullptr;
    const auto fits = [&](const auto& spare) {
      return spare->rare_letters.empty() || spare->rare_letters == rare_letters;
    };
    const auto found = std::ranges::find_if(renderers, fits);
    if (found == renderers.end()) {
      renderers.erase(renderers.begin());
      return nullptr;
    }
    std::unique_ptr<Renderer> spare = std::move(*found);
    renderers.erase(found);
    return spare;
  }

  Renderer() {
    ass_set_message_cb(library.get(), [](int, const char*, va_list, void*) {}, nullptr);
    handle = owned<ass_renderer_done>(ass_renderer_init(library.get()));
    ass_set_fonts(handle.get(), nullptr, usual_font, ASS_FONTPROVIDER_AUTODETECT, nullptr, 1);
    ass_set_extract_fonts(library.get(), 1);
    constexpr int glyphs = 2000;
    constexpr int megabytes = 8;  // A counter would fill any cache with lines that never come again.
    ass_set_cache_limits(handle.get(), glyphs, megabytes);
  }

  ASS_Renderer* set_to(Size frame, Ratio pixel_aspect) const {
    ass_set_frame_size(handle.get(), frame.width, frame.height);
    ass_set_storage_size(handle.get(), frame.width, frame.height);
    ass_set_pixel_aspect(handle.get(), 1 / pixel_aspect.value());
    return handle.get();
  }

  Handle<ASS_Library*, ass_library_done> library = owned<ass_library_done>(ass_library_init());
  Handle<ASS_Renderer*, ass_renderer_done> handle;
  std::string rare_letters;  ///< Those beyond ASCII that it has drawn.
};

Typesetter::Typesetter(Ratio pixel_aspect, std::string_view sample) : pixel_aspect_(pixel_aspect) {
  std::string rare_letters(sample);
  std::erase_if(rare_letters, [](unsigned char byte) { return byte < 0x80; });
  renderer_ = Renderer::take_spare(rare_letters);
  if (!renderer_) renderer_ = std::make_unique<Renderer>();
  renderer_->rare_letters = std::move(rare_letters);
}

Typesetter::~Typesetter() {
  if (script_ && script_->has_own_fonts) return;  // They must not show in another's text.
  script_.reset();
  auto& [mutex, spares] = Renderer::spares();
  const std::scoped_lock lock(mutex);
  spares.push_back(std::move(renderer_));
}

Box Typesetter::draw(const Caption& caption, Drawing& drawing) {
  const Size area = caption.area.size();
  const auto track = owned<ass_free_track>(ass_new_track(renderer_->library.get()));
  track->PlayResX = area.width;
  track->PlayResY = area.height;
  track->ScaledBorderAndShadow = track->Kerning = 1;
  track->WrapStyle = 1;  // Fills each line in turn.
  ass_track_set_feature(track.get(), ASS_FEATURE_WRAP_UNICODE, 1);
  const int padding = caption.box ? std::max(caption.size / 8, 1) : 0;
  const int style = ass_alloc_style(track.get());
  const int event = ass_alloc_event(track.get());
  if (style < 0 || event < 0) throw std::bad_alloc();
  set_style(track->styles[style], caption, padding);

  const Box edge = caption.anchor.place({2 * padding, 2 * padding}, area);
  const Point origin{edge.left + padding, edge.top + padding};
  const std::string text =
      fmt::format("{{\\pos({},{})}}{}", origin.x, origin.y, without_markup(caption.text));
  track->events[event] = {.Duration = 1, .Style = style, .Text = strdup(text.c_str())};

  ASS_Renderer* renderer = renderer_->set_to(area, pixel_aspect_);
  const std::vector<Ink> inks =
      inks_of(ass_render_frame(renderer, track.get(), 0, nullptr), {caption.area.left, caption.area.top});
  drawing.add(inks, caption.area);
  Box bounds = inks.empty() ? Box{} : inks[0].box;
  for (const Ink& ink : inks) bounds = bounds.joined(ink.box);
  return bounds;
}

void Typesetter::load(const Cues& cues, Size frame) {
  ASS_Library* library = renderer_->library.get();
  script_ =
      std::make_unique<Script>(owned<ass_free_track>(ass_new_track(library)), frame, cues.has_own_fonts());
  // Older versions of libass take no constant texts, though they change none.
  const auto bytes = [](const std::string& text) { return const_cast<char*>(text.data()); };
  const auto length = [](const std::string& text) { return static_cast<int>(text.size()); };
  for (const std::string& font : cues.fonts) ass_add_font(library, "attached", bytes(font), length(font));
  ASS_Track* track = script_->track.get();
  ass_process_codec_private(track, bytes(cues.header), length(cues.header));
  if (!cues.is_styled) restyle_plain_cues(*track, pixel_aspect_.value() * frame.width / frame.height);
  ass_set_check_readorder(track, 0);
  for (const auto& [span, event] : cues.texts) {
    ass_process_chunk(track, bytes(event), length(event), std::llround(span.from * 1000),
                      std::llround(span.to * 1000) - std::llround(span.from * 1000));
  }
}

bool Typesetter::draw_cues(double seconds, Drawing& drawing) {
  const long long now = std::llround(seconds * 1000);
  if (script_->steady.first <= now && now < script_->steady.second) return false;
  script_->steady = steady_stretch(*script_->track, now);
  int change = 0;
  const ASS_Image* images =
      ass_render_frame(renderer_->set_to(script_->frame, pixel_aspect_), script_->track.get(), now, &change);
  if (std::exchange(script_->was_drawn, true) && change == 0) return false;
  drawing.add(inks_of(images, {}), {0, 0, script_->frame.width, script_->frame.height});
  return true;
}

std::optional<std::string> trouble_with_font(const std::string& family, std::string_view text) {
  const auto pattern = owned<FcPatternDestroy>(FcPatternCreate());
  const auto is_installed = [&] {
    return owned<FcFontSetDestroy>(FcFontList(nullptr, pattern.get(), nullptr))->nfont > 0;
  };
  static const bool has_fonts = is_installed();  // Listing them all would slow every edit.
  if (!has_fonts) return "no font is installed, so no text is drawn; the package fonts-dejavu-core has some";
  if (const std::string_view letter = letter_without_font(text); !letter.empty())
    return fmt::format(
        "no installed font has {}, which is drawn as a box; the packages fonts-noto-core and fonts-noto-cjk "
        "have most scripts",
        excerpt(letter));
  if (family == usual_font || family == "serif" || family == "monospace") return std::nullopt;
  FcPatternAddString(pattern.get(), FC_FAMILY, reinterpret_cast<const FcChar8*>(family.c_str()));
  if (is_installed()) return std::nullopt;
  return fmt::format("no font is called {}, so another is used; `fc-list : family` names them",
                     excerpt(family));
}

}  // namespace reelay

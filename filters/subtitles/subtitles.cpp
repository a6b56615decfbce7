#include "filters/subtitles/subtitles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "filters/text/typesetter.hpp"

namespace reelay {
namespace {

std::optional<CueRequest> cue_request(const Step& step) {
  CueRequest request{std::string(step.choice("file")), std::string(step.choice("encoding")),
                     step.integer("track")};
  if (!request.file.empty() && request.track >= 0)
    throw Error(Fault::usage, "subtitles takes a file or a track, not both");
  return request.file.empty() && request.track < 0 ? std::nullopt : std::optional(request);
}

/// Empty if the cues bring fonts of their own.
std::string letters_of(const Cues& cues) {
  std::string letters;
  if (cues.has_own_fonts()) return letters;
  for (const Cues::Text& text : cues.texts) letters += text.event;
  return letters;
}

class TextCuePainter final : public Painter {
 public:
  TextCuePainter(const Cues& cues, const FrameFormat& format)
      : format_(format), typesetter_(format.pixel_aspect, letters_of(cues)) {
    typesetter_.load(cues, format.size);
  }

  std::optional<Sheet> paint(const FrameTimes& times, const Studio& studio) override {
    Drawing drawing(format_);
    return typesetter_.draw_cues(times.own.from, drawing) ? std::optional(drawing.packed(studio))
                                                          : std::nullopt;
  }

 private:
  FrameFormat format_;
  Typesetter typesetter_;
};

class ImageCuePainter final : public Painter {
 public:
  ImageCuePainter(std::shared_ptr<const Cues> cues, FrameFormat video, FrameFormat format)
      : cues_(std::move(cues)), video_(std::move(video)), format_(std::move(format)) {}

  std::optional<Sheet> paint(const FrameTimes& times, const Studio& studio) override {
    std::vector<const Cues::Image*> shown;
    for (const Cues::Image& image : cues_->images) {
      if (image.span.holds(times.own.from)) shown.push_back(&image);
    }
    if (std::exchange(drawn_, shown) == shown) return std::nullopt;
    Drawing drawing(format_);
    for (const Cues::Image* image : shown) drawing.add(image->sprite, place_of(*image));
    return drawing.packed(studio);
  }

 private:
  /// The canvas is as wide as the frame, and the image keeps its shape and stays inside: a film is often cut
  /// down from the canvas that its subtitles were made for.
  Box place_of(const Cues::Image& image) const {
    const Size canvas = image.canvas.area() > 0 ? image.canvas : video_.size;
    const double pixel_shape = canvas.width == video_.size.width ? video_.pixel_aspect.value() : 1;
    const double across = static_cast<double>(format_.size.width) / canvas.width;
    const auto stretch = [](int start, int length, double scale, int canvas_side, int side) {
      const int scaled = std::clamp(static_cast<int>(std::lround(length * scale)), 1, side);
      const double middle = (start + length / 2.0) * side / canvas_side;
      const int first = std::clamp(static_cast<int>(std::lround(middle - scaled / 2.0)), 0, side - scaled);
      return std::pair(first, first + scaled);
    };
    const auto [left, right] =
        stretch(image.corner.x, image.sprite.size.width, across, canvas.width, format_.size.width);
    const auto [top, bottom] =
        stretch(image.corner.y, image.sprite.size.height, across * format_.pixel_aspect.value() / pixel_shape,
                canvas.height, format_.size.height);
    return {left, top, right, bottom};
  }

  std::shared_ptr<const Cues> cues_;
  FrameFormat video_;  ///< Before the filters.
  FrameFormat format_;
  std::optional<std::vector<const Cues::Image*>> drawn_;
};

Picture add_subtitles(PassList& passes, const Step& step, const Picture& input) {
  const std::optional<CueRequest> request = cue_request(step);
  if (!request) passes.note("subtitles has neither a file nor a track, so it changes nothing");
  if (request && request->track >= 0 && passes.has_siblings())
    throw Error(Fault::usage, "subtitles takes a track from the first input alone, so put it after grid");
  const auto opened = passes.input().pictures.find(request ? request->name() : "");
  if (opened == passes.input().pictures.end()) return input;
  const std::shared_ptr<const Cues> cues = opened->second.cues;
  const auto is_seen = [&](const auto& cue) { return cue.span.meets(passes.input().span); };
  if (std::ranges::none_of(cues->texts, is_seen) && std::ranges::none_of(cues->images, is_seen))
    passes.note("subtitles shows nothing: none lies between the video's start and its end");
  MakePainter make = [cues, format = input.format] {
    return std::make_unique<TextCuePainter>(*cues, format);
  };
  if (!cues->images.empty()) {
    make = [cues, video = passes.input().format, format = input.format] {
      return std::make_unique<ImageCuePainter>(cues, video, format);
    };
  } else if (const auto trouble = trouble_with_font(usual_font, letters_of(*cues))) {
    passes.note(*trouble);
  }
  return painted(passes, "subtitles", input, std::move(make), false);
}

}  // namespace

std::string CueRequest::name() const {
  // No picture's name has a line break.
  return fmt::format("{}\n{}\n{}", file, encoding, track);
}

std::vector<CueRequest> cue_requests(const Chain& chain) {
  std::vector<CueRequest> requests;
  for (const Step& step : chain) {
    if (step.filter->add_passes != add_subtitles) continue;
    if (const auto request = cue_request(step)) requests.push_back(*request);
  }
  return requests;
}

FilterDescriptor subtitles_filter() {
  return {.name = "subtitles",
          .help = "Burns in a subtitle file, or one of the input's tracks",
          .example = "subtitles=talk.srt",
          .parameters = {{"file", "SubRip, WebVTT or ASS", FileKind{"subtitle"}, ""},
                         {"encoding", "The file's, such as windows-1252 or shift_jis", TextKind{}, "UTF-8"},
                         {"track", "In place of a file, by the number that ffprobe gives it; -1 is none",
                          NumberKind{-1, 999, 9, true}, -1.0}},
          .add_passes = add_subtitles,
          .keeps_apostrophes = true};
}

}  // namespace reelay

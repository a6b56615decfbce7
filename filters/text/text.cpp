#include "filters/text/text.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "filters/text/draw_ahead.hpp"
#include "filters/text/fields.hpp"
#include "filters/text/typesetter.hpp"
#include "filters/timing.hpp"

namespace reelay {
namespace {

struct TextToDraw {
  TextWithFields text;
  TextWithFields::Facts facts;
  Caption caption;
  TimeSpan span;
  FrameFormat format;
};

/// Draws the job's texts, on one thread.
class TextWriter {
 public:
  explicit TextWriter(const TextToDraw& job)
      : caption_(job.caption),
        format_(job.format),
        typesetter_(format_.pixel_aspect, job.text.filled(job.facts)) {}

  Sheet draw(const std::string& text, const Studio& studio) {
    caption_.text = text;
    Drawing drawing(format_);
    typesetter_.draw(caption_, drawing);
    return drawing.packed(studio);
  }

 private:
  Caption caption_;
  FrameFormat format_;
  Typesetter typesetter_;
};

/// A counter takes longer to draw than a GPU takes for a frame, so spare cores draw the coming frames' texts.
class TextPainter final : public Painter {
 public:
  explicit TextPainter(TextToDraw job) : job_(std::move(job)), writer_(job_) {}

  std::optional<Sheet> paint(const FrameTimes& times, const Studio& studio) override {
    const double now = times.own.from;
    const std::string text = text_at(now);
    if (std::exchange(drawn_, text) == text) return std::nullopt;
    DrawAhead::Taken taken = ahead_ ? ahead_->take(text) : DrawAhead::Taken{};
    if (!taken.was_expected && guess_) {
      guess_.reset();
      streak_ = 0;
    }
    if (!taken.sheet) taken.sheet = writer_.draw(text, studio);
    ++streak_;
    if (studio.spare_cores > 0 && streak_ >= least_streak) guess_after(now, taken.sheet->bytes, studio);
    return taken.sheet;
  }

 private:
  /// A still, a dragged slider or an uneven clock is not worth the threads.
  static constexpr std::size_t least_streak = 8;
  static constexpr std::size_t most_frames_ahead = 48;
  static constexpr std::size_t most_bytes_ahead = 16 << 20;
  static constexpr int most_threads = 4;

  struct Guess {
    double seconds = 0;
    std::string text;
  };

  std::string text_at(double seconds) {
    job_.facts.seconds = seconds;
    return job_.span.holds(seconds) ? job_.text.filled(job_.facts) : "";
  }

  /// Looks no further ahead than the guesses have held so far, which bounds what wrong ones waste.
  void guess_after(double now, std::size_t sheet_bytes, const Studio& studio) {
    const double period = 1 / job_.facts.rate.value();
    const auto frames =
        static_cast<int>(std::min({streak_, most_frames_ahead, most_bytes_ahead / sheet_bytes}));
    const int guessed = guess_ ? static_cast<int>(std::lround((guess_->seconds - now) / period)) : 0;
    if (guessed > frames / 2) return;  // Waking the threads takes time too, so it is done seldom.
    Guess guess = guess_.value_or(Guess{now, *drawn_});
    std::vector<std::string> texts;
    for (int frame = std::max(guessed, 0) + 1; frame <= frames; ++frame) {
      guess.seconds = now + frame * period;
      if (std::string text = text_at(guess.seconds); text != guess.text)
        texts.push_back(guess.text = std::move(text));
    }
    if (texts.empty()) return;
    guess_ = std::move(guess);
    if (!ahead_) {
      ahead_.emplace(std::min(studio.spare_cores, most_threads), [job = job_, studio] {
        return [writer = std::make_shared<TextWriter>(job), studio](const std::string& text) {
          return writer->draw(text, studio);
        };
      });
    }
    ahead_->expect(std::move(texts));
  }

  TextToDraw job_;
  TextWriter writer_;
  std::optional<std::string> drawn_;
  std::size_t streak_ = 0;      ///< Drawings since the last wrong guess.
  std::optional<Guess> guess_;  ///< The one that lies furthest ahead.
  std::optional<DrawAhead> ahead_;
};

Caption caption_of(const Step& step, Size frame) {
  return {.area = {0, 0, frame.width, frame.height},
          .anchor = anchor_of(step),
          .size = line_height(step, frame),
          .color = read_color(step.choice("color")).value(),
          .box = read_color(step.choice("box")),
          .font = std::string(step.choice("font"))};
}

Picture add_text(PassList& passes, const Step& step, const Picture& input) {
  const Size frame = input.format.size;
  const TextToDraw job{.text = TextWithFields(step.choice("text")),
                       .facts = {passes.slate(), input.rate.applied_to(passes.slate().rate)},
                       .caption = caption_of(step, frame),
                       .span = span_of(step),
                       .format = input.format};
  if (const auto trouble = trouble_with_font(job.caption.font, job.text.filled(job.facts)))
    passes.note(*trouble);
  if (!job.span.meets(passes.input().span))
    passes.note("text shows nothing: no frame lies between its start and its end");
  if (job.caption.anchor.place({1, 1}, frame)
          .grown({job.caption.size, job.caption.size})
          .within(frame)
          .empty())
    passes.note("text is placed outside the " + to_string(frame) + " frame");
  return painted(
      passes, "text", input, [job] { return std::make_unique<TextPainter>(job); },
      !job.text.changes() && job.span == all_the_time);
}

}  // namespace

int line_height(const Step& step, Size frame) {
  return step.integer("size") > 0 ? step.integer("size") : std::max(frame.height / 20, 1);
}

Box text_place(const Step& step, const FrameFormat& frame, const Slate& slate) {
  Caption caption = caption_of(step, frame.size);
  caption.text = TextWithFields(step.choice("text")).filled({slate, slate.rate, slate.start});
  Drawing unseen(frame);
  return Typesetter(frame.pixel_aspect, caption.text).draw(caption, unseen);
}

FilterDescriptor text_filter() {
  std::vector<Parameter> parameters{
      {"text", "With the fields {name}, {timecode}, {time}, {frame}, {clock} and {newline}; {{ is a brace",
       TextKind{}, "{name}", true}};
  add_placement_parameters(parameters, "bottom-left");
  parameters.insert(parameters.end(),
                    {{"size", "The height of a line in pixels; 0 is a twentieth of the frame's",
                      NumberKind{0, 2000, 200, true}, 0.0},
                     {"color", "Light text without a box gets a thin black edge", ColorKind{}, "white"},
                     {"box", "What lies behind the text", ColorKind{{"none"}}, "none"},
                     {"font", "An installed family; others step in for the letters that it lacks", TextKind{},
                      usual_font}});
  add_span_parameters(parameters);
  return {.name = "text",
          .help = "Writes a text, a name or a timecode on the picture",
          .example = "text='Take {frame}':at=top-left:x=8:y=8:size=24",
          .parameters = parameters,
          .add_passes = add_text,
          .keeps_apostrophes = true};
}

}  // namespace reelay

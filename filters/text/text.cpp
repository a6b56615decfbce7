#include "filters/text/text.hpp"

#include <algorithm>
#include <utility>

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

class TextPainter final : public Painter {
 public:
  explicit TextPainter(TextToDraw job) : job_(std::move(job)), typesetter_(job_.format.pixel_aspect) {}

  std::optional<std::vector<std::byte>> paint(const FrameTimes& times) override {
    job_.facts.seconds = times.own.from;
    const std::string text = job_.span.holds(times.own.from) ? job_.text.filled(job_.facts) : "";
    if (std::exchange(drawn_, text) == text) return std::nullopt;
    job_.caption.text = text;
    Drawing drawing(job_.format);
    typesetter_.draw(job_.caption, drawing);
    return drawing.packed();
  }

 private:
  TextToDraw job_;
  Typesetter typesetter_;
  std::optional<std::string> drawn_;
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
  return Typesetter(frame.pixel_aspect).draw(caption, unseen);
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

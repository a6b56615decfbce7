#include "ui/widgets/parameter_editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ui/model/slider_scale.hpp"
#include "ui/widgets/containers.hpp"
#include "ui/widgets/controls.hpp"

namespace reelay::ui {
namespace {

/// One overload for each kind of parameter, so that a new kind does not compile until it has a control.
struct ParameterControl {
  std::optional<Value> operator()(const NumberKind& kind) {
    // By the default, since a field that grew with its value would move the slider under the mouse.
    const float needed = text_width(to_string(parameter.initial)) + 20_dp;
    const Box field = box.cut_right(std::max(56_dp, needed), 4_dp);
    const Slide slide = slider("slider", box, slider_share(kind, std::get<double>(value)));
    const std::optional<Value> entered = typed(field);
    const double slid = slider_value(kind, slide.share);
    return slide.touch.held ? Value{kind.whole ? std::round(slid) : slid} : entered;
  }

  std::optional<Value> operator()(const ChoiceKind& kind) const {
    const std::size_t selected =
        std::ranges::find(kind.names, std::get<std::string>(value)) - kind.names.begin();
    const auto clicked = choice("choice", box, kind.names, selected);
    return clicked ? std::optional<Value>(std::string(kind.names[*clicked])) : std::nullopt;
  }

  std::optional<Value> operator()(const SizeKind& kind) {
    constexpr std::array<std::pair<Size, std::string_view>, 7> usual{{{{0, 360}, "360p"},
                                                                      {{0, 720}, "720p"},
                                                                      {{0, 1080}, "1080p"},
                                                                      {{1280, 720}, "HD"},
                                                                      {{1920, 1080}, "Full HD"},
                                                                      {{3840, 2160}, "4K"},
                                                                      {{1080, 1920}, "Portrait"}}};
    std::vector<Suggestion> suggestions;
    if (kind.may_be_own) suggestions.push_back({Size{}, "Its own"});
    for (const auto& [size, name] : usual) suggestions.push_back({size, name, to_string(Value{size})});
    return typed_or_picked(suggestions, "Usual sizes");
  }

  std::optional<Value> operator()(const RateKind& /*kind*/) {
    std::vector<Suggestion> suggestions;
    for (const char* rate : {"23.976", "24", "25", "29.97", "30", "50", "59.94", "60"})
      suggestions.push_back({parse_value(filter, parameter, rate), rate});
    return typed_or_picked(suggestions, "Usual rates");
  }

  std::optional<Value> operator()(const ColorKind& kind) {
    if (const auto color = read_color(std::get<std::string>(value))) {
      const Box swatch = box.cut_left(26_dp, 4_dp);
      fill(swatch, IM_COL32((*color)[0], (*color)[1], (*color)[2], 255), 5_dp);
      outline(swatch, palette::raised, 5_dp);
    }
    std::vector<std::string_view> words = kind.other_words;
    words.insert(words.end(), {"black", "white", "gray", "red", "green", "blue"});
    std::vector<Suggestion> suggestions;
    for (const std::string_view word : words) suggestions.push_back({std::string(word), word});
    return typed_or_picked(suggestions, "Usual fills; type #rrggbb for any colour");
  }

  std::optional<Value> operator()(const TextKind& /*kind*/) const { return typed(box); }

  /// The card adds the button that opens a dialog.
  std::optional<Value> operator()(const FileKind& kind) {
    return kind.or_color ? (*this)(*kind.or_color) : typed(box);
  }

  struct Suggestion {
    Value value;
    std::string_view label;
    std::string detail;
  };

  std::optional<Value> typed_or_picked(const std::vector<Suggestion>& suggestions, std::string_view tip) {
    const Box anchor = box;
    if (button("usual", box.cut_right(28_dp, 4_dp),
               {.icon = icons::down, .tip = tip, .look = Button::Look::filled}))
      open_menu("suggestions");
    std::optional<Value> result = typed(box);
    if (Menu menu{"suggestions", anchor, anchor.width() - 12_dp}) {
      for (const Suggestion& entry : suggestions) {
        if (menu.item({entry.label, entry.detail, entry.value == value ? icons::check : Icon{}}))
          result = entry.value;
      }
    }
    return result;
  }

  std::optional<Value> typed(const Box& field) const {
    std::string text = to_string(value);
    if (!text_field("text", field, text).finished) return std::nullopt;
    return parse_value(filter, parameter, text);
  }

  Box box;
  std::string_view filter;
  const Parameter& parameter;
  const Value& value;
};

}  // namespace

float parameter_row_height() { return 32_dp; }

std::optional<Value> edit_parameter(const Box& box, const Step& step, std::size_t index) {
  const Named named(static_cast<int>(index));
  const Parameter& parameter = step.filter->parameters[index];
  Box row = box.with_height(26_dp).rounded();
  const Box label = row.cut_left(68_dp, 2_dp);
  const Touch touch = touch_area(
      "label", label,
      fmt::format("{}\nTakes {}. Double-click to reset.", parameter.help, valid_values(parameter)));
  draw_text(label, parameter.name, caption);
  const std::optional<Value> edited =
      std::visit(ParameterControl{row, step.filter->name, parameter, step.values[index]}, parameter.kind);
  return touch.hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) ? parameter.initial : edited;
}

}  // namespace reelay::ui

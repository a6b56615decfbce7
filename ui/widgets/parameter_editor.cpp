#include "ui/widgets/parameter_editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/url_secrets.hpp"
#include "filters/timing.hpp"
#include "ui/model/slider_scale.hpp"
#include "ui/widgets/containers.hpp"
#include "ui/widgets/controls.hpp"

namespace reelay::ui {
namespace {

/// One overload for each kind of parameter, so that a new kind does not compile until it has a control.
struct ParameterControl {
  std::optional<Value> operator()(const NumberKind& kind) {
    const Box field = box.cut_right(62_dp, 4_dp);
    const double number = std::get<double>(value);
    const Slide slide = slider("slider", box, slider_share(kind, number));
    std::optional<Value> entered = typed(field);
    if (!slide.moved) return entered;
    const double slid = slider_value(kind, slide.share);
    if (!kind.whole) return slid;
    // A key moves by whole steps, as a hundredth of the slider may be less than one.
    return slide.touch.held ? std::round(slid)
                            : std::clamp(number + slide.touch.step.x, kind.least, kind.most);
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
    if (std::holds_alternative<ColorKind>(parameter.kind)) {
      edit.picks =
          button("pick", box.cut_left(26_dp, 4_dp),
                 {"", icons::dropper, "Pick the colour in the picture", Button::Look::filled, is_picking});
    }
    if (const auto color = read_color(std::get<std::string>(value))) {
      const Box swatch = box.cut_left(14_dp, 4_dp);
      fill(swatch, IM_COL32((*color)[0], (*color)[1], (*color)[2], 255), 4_dp);
      outline(swatch, palette::raised, 4_dp);
    }
    std::vector<std::string_view> words = kind.other_words;
    words.insert(words.end(), {"black", "white", "gray", "red", "green", "blue"});
    std::vector<Suggestion> suggestions;
    for (const std::string_view word : words) suggestions.push_back({std::string(word), word});
    return typed_or_picked(suggestions, "Usual fills; type #rrggbb for any colour");
  }

  std::optional<Value> operator()(const TextKind& /*kind*/) const { return typed(box); }

  std::optional<Value> operator()(const FileKind& kind) {
    edit.browses = button("browse", box.cut_right(28_dp, 4_dp),
                          {"", icons::folder, "Choose a file", Button::Look::filled});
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
    if (Menu menu{"suggestions", anchor, std::max(anchor.width() - 12_dp, 200_dp)}) {
      for (const Suggestion& entry : suggestions) {
        if (menu.item({entry.label, entry.detail, entry.value == value ? icons::check : Icon{}}))
          result = entry.value;
      }
    }
    return result;
  }

  std::optional<Value> typed(const Box& field) const {
    const auto* number = std::get_if<NumberKind>(&parameter.kind);
    const bool is_endless = number != nullptr && number->seconds && std::get<double>(value) == latest_second;
    std::string text = is_endless ? "" : to_string(value);
    if (std::holds_alternative<FileKind>(parameter.kind)) text = masked_url(text);
    const std::string shown = text;
    if (!text_field("text", field, text, {.hint = is_endless ? "never" : ""}).finished || text == shown)
      return std::nullopt;
    return text.empty() ? parameter.initial : parse_value(filter, parameter, text);
  }

  Box box;
  std::string_view filter;
  const Parameter& parameter;
  const Value& value;
  bool is_picking;
  ParameterEdit& edit;
};

}  // namespace

float parameter_row_height() { return 32_dp; }

ParameterEdit edit_parameter(const Box& box, const Step& step, std::size_t index, bool is_picking) {
  const Named named(static_cast<int>(index));
  const Parameter& parameter = step.filter->parameters[index];
  Box row = box.with_height(26_dp).rounded();
  float label_width = 68_dp;
  for (const Parameter& each : step.filter->parameters)
    label_width = std::max(label_width, text_width(each.name, Font::small) + 2_dp);
  const Box label = row.cut_left(label_width, 2_dp);
  const Touch touch = touch_area(
      "label", label,
      fmt::format("{}\nTakes {}. Double-click to reset.", parameter.help, valid_values(parameter)));
  draw_text(label, parameter.name, caption);
  ParameterEdit edit;
  edit.value =
      std::visit(ParameterControl{row, step.filter->name, parameter, step.values[index], is_picking, edit},
                 parameter.kind);
  if (touch.hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) edit.value = parameter.initial;
  return edit;
}

}  // namespace reelay::ui

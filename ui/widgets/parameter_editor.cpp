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
    const Box field = box.cut_right(56_dp, 4_dp);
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

  std::optional<Value> operator()(const SizeKind& /*kind*/) {
    constexpr std::array<std::pair<Size, std::string_view>, 7> usual{{{{0, 360}, "360p"},
                                                                      {{0, 720}, "720p"},
                                                                      {{0, 1080}, "1080p"},
                                                                      {{1280, 720}, "HD"},
                                                                      {{1920, 1080}, "Full HD"},
                                                                      {{3840, 2160}, "4K"},
                                                                      {{1080, 1920}, "Portrait"}}};
    const Box anchor = box;
    if (button("usual", box.cut_right(28_dp, 4_dp),
               {.icon = icons::down, .tip = "Usual sizes", .look = Button::Look::filled}))
      open_menu("sizes");
    std::optional<Value> result = typed(box);
    if (Menu menu{"sizes", anchor, anchor.width() - 12_dp}) {
      for (const auto& [size, name] : usual) {
        if (menu.item({name, to_string(Value{size}), Value{size} == value ? icons::check : Icon{}}))
          result = size;
      }
    }
    return result;
  }

  std::optional<Value> operator()(const ColorKind& /*kind*/) const { return typed(box); }
  std::optional<Value> operator()(const FileKind& /*kind*/) const { return typed(box); }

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

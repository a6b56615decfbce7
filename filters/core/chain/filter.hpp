#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <optional>
#include "filters/core/chain/parameter.hpp"

namespace reelay {

class PassList;
struct FrameFormat;
struct ModelFile;
struct Picture;
struct Step;

/// All that the rest of the program knows of a filter.
struct FilterDescriptor {
  std::string_view name;
  std::string_view help;
  std::string_view example;  ///< Chain text.
  std::vector<Parameter> parameters;
  /// Adds the passes that apply `step` to `input`, and returns their result.
  Picture (*add_passes)(PassList& passes, const Step& step, const Picture& input) = nullptr;
  /// Makes one picture of all inputs, each of which has been through the filters before it. One that has yet
  /// to give a frame has no picture.
  Picture (*join)(PassList& passes, const Step& step,
                  std::span<const std::optional<Picture>> inputs) = nullptr;
  /// A line for a user whose result has this format and whose chain lacks the filter. Empty if it would not
  /// help.
  std::string_view (*advice)(const FrameFormat& result) = nullptr;
  /// Its first four parameters are x, y, width and height, which a mouse can draw.
  bool takes_rectangle = false;
  /// It takes no position or length in its input's pixels. So where a stream changes size, frames are fitted
  /// to the first one only after it, which spares them a second resize and keeps their fields apart.
  bool takes_any_size = false;
  /// A quote opens only at the start of one of its values. In the older filters it opens anywhere.
  bool keeps_apostrophes = false;
  /// It is there to hide something, so the output should not tell where and with what it was shot.
  bool hides = false;
  std::vector<const ModelFile*> models;  ///< That it cannot work without.
};

/// One use of a filter: a valid value for each of its parameters, in table order.
struct Step {
  /// With every parameter at its initial value.
  explicit Step(const FilterDescriptor& descriptor);

  const Value& value(std::string_view parameter) const;
  double number(std::string_view parameter) const { return std::get<double>(value(parameter)); }
  int integer(std::string_view parameter) const { return static_cast<int>(number(parameter)); }
  /// Also a colour, a rate, a text or a file's name.
  std::string_view choice(std::string_view parameter) const {
    return std::get<std::string>(value(parameter));
  }
  /// The choice's place among the parameter's names.
  std::size_t choice_index(std::string_view parameter) const;
  Size size(std::string_view parameter) const { return std::get<Size>(value(parameter)); }
  bool operator==(const Step&) const = default;

  const FilterDescriptor* filter;  ///< In the catalog, so it lives for ever.
  std::vector<Value> values;
};

/// Every filter, in the order that lists show them.
std::span<const FilterDescriptor> catalog();

}  // namespace reelay

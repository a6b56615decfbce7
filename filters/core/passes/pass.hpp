#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/overloaded.hpp"
#include "filters/core/passes/axis_weights.hpp"
#include "filters/core/passes/body.hpp"
#include "filters/core/passes/color_body.hpp"
#include "filters/core/passes/mix_rule.hpp"
#include "filters/core/passes/segment.hpp"
#include "filters/core/picture/frame_view.hpp"
#include "filters/core/picture/geometry.hpp"

namespace reelay {

struct NetworkProgram;

/// An index into a list of `Plane`s. Each plane is written once, by one pass, or is part of a frame that
/// comes in, or stands for a plane of an earlier segment.
using PlaneId = int;

/// One component of a picture at one point of the chain. Samples are code values.
struct Plane {
  struct Recall {
    PlaneId plane = 0;
    int frames = 0;  ///< That many frames later, or earlier if negative, as this plane's segment gets them.
  };

  Size size;
  int max_code = 255;  ///< The pass that writes the plane clamps to this.
  bool exact = false;  ///< Kept as floats, because it lies inside a filter, where nothing may be rounded.

  // A `PassList` sets the rest.
  int segment = 0;
  std::optional<int> joined;               ///< Which of several inputs it comes from, until they are joined.
  std::optional<ComponentPlace> in_frame;  ///< In the input's or a picture's frame, if it is part of one.
  std::optional<Recall> recalls;
};

/// A way to look at a plane. Cropping and turning only change the look, so they cost no pass.
struct PlaneRef {
  PlaneId id = 0;
  Size size;
  Point origin;        ///< In the plane, of this look's top left sample.
  Point across{1, 0};  ///< In the plane, from a sample to the one on its right.
  Point down{0, 1};

  PlaneRef cropped(Point corner, Size part) const;
  PlaneRef oriented(Orientation turn) const;
  bool operator==(const PlaneRef&) const = default;
};

/// Puts the input's top left sample at `at`. Around it comes `fill` or `background`, or without either the
/// nearest edge.
struct Copy {
  std::optional<PlaneRef> input;
  Point at;
  std::optional<float> fill;           ///< A whole code.
  std::optional<PlaneRef> background;  ///< Of the result's size.

  /// From 0, where there is only what would be around the input, to 1.
  std::optional<ValueId> opacity;
  /// The input's alpha, with which it has been faded towards `clear` already. It needs a background.
  std::optional<PlaneRef> coverage;
  float clear = 0;

  bool blends() const { return opacity || coverage; }
};

/// Separable, with any weights: down the columns first, then along the rows.
struct Resample {
  PlaneRef input;
  AxisWeights x;
  AxisWeights y;
  bool regrids = false;  ///< It only moves the plane onto another component's grid, to convert colours.
};

/// A separable, symmetric kernel without negative weights: along the rows first, then down the columns.
struct Convolution {
  static constexpr int max_radius = 32;

  std::vector<float> x;  ///< From the centre outwards.
  std::vector<float> y;
  std::optional<Unsharp> unsharp;  ///< Makes the blurred plane a mask for the input instead of the result.

  Point radius() const { return {static_cast<int>(x.size()) - 1, static_cast<int>(y.size()) - 1}; }
};

struct Convolve {
  PlaneRef input;
  Convolution kernel;
};

/// Point-wise: `rule` joins a sample of `own` with the weighted sum of up to two other planes.
struct Mix {
  struct Term {
    PlaneRef plane;
    float gain = 1;
  };

  PlaneRef own;
  std::vector<Term> others;
  MixRule rule;
  /// {2, 1} or {2, 2} when the others are subsampled chroma, whose sum is then interpolated bilinearly.
  Point step{1, 1};
  Point siting;  ///< Of that chroma, as `Siting` values.
};

/// A pass with a body of its own, as body.hpp describes. It may write several planes.
struct Custom {
  std::string_view body;  ///< The NAME of its file.
  PackedSettings settings;
  std::vector<PlaneRef> inputs;
  std::shared_ptr<const std::vector<float>> table;
  int outputs = 1;  ///< Their ids are consecutive.
  bool reads_other_rows = false;
  std::optional<ValueId> value;
  /// Its table has the result for each code of its only input. No other custom pass is fused.
  bool only_looks_up = false;
};

/// As color_body.hpp describes.
struct ColorBody {
  std::string_view name;  ///< The NAME of its file.
  PackedSettings settings;
  std::shared_ptr<const std::vector<float>> table;
  bool overshoots = false;  ///< Its results may lie below 0 or above 1.
  bool wants_dither = false;
  /// A cheaper body that gives the grey of the same luma, if there is one.
  std::shared_ptr<const ColorBody> for_luma;
};

/// Takes a picture's colours through bodies. Subsampled chroma is computed on its own grid, from luma that is
/// averaged to it, so a body that changes nothing does not soften it.
struct Recolor {
  static constexpr std::size_t max_bodies = 4;

  /// What runs in the place of `bodies[index]` where only luma is wanted.
  const ColorBody& body_for_luma(std::size_t index) const {
    const ColorBody& body = bodies[index];
    return body.for_luma && index + 1 == bodies.size() ? *body.for_luma : body;
  }

  std::vector<PlaneRef> inputs;  ///< Three. Grey gives its plane for each.
  RgbCoding coding;
  std::vector<ColorBody> bodies;
  int outputs = 3;  ///< Or 1 for grey. Each has the size of its input, and their ids are consecutive.
  /// For each output, nothing or a table that its codes go through last.
  std::array<std::shared_ptr<const std::vector<float>>, 3> curves;
};

/// A pass with a routine of its own, as routine.hpp describes. It is never fused.
struct Routine {
  template <class Code>
  static Routine of(const Code& code, std::vector<PlaneRef> inputs, Size teams = {1, 1}) {
    return {Code::name, PackedSettings::of(code), std::move(inputs), teams};
  }

  std::string_view name;
  PackedSettings settings;
  std::vector<PlaneRef> inputs;
  Size teams;
  /// It gets its own output for the frame before, which is then a state: one that outlasts edits and pauses,
  /// but no seek. Only its own segment can read a state.
  bool remembers = false;
  bool reports = false;  ///< See `RoutineViews::sighted`.
  bool reads_other_rows = false;
  std::optional<ValueId> value;
};

/// A whole network. Its outputs are the plane of results, and an arena that nothing else reads.
struct Inference {
  static constexpr int arena = 1;

  std::shared_ptr<const NetworkProgram> program;
  /// Exact planes. Where they are smaller than the program's input, the rest is 0.
  std::vector<PlaneRef> inputs;
};

/// For a routine whose output is a struct.
template <class Record>
Plane record_plane() {
  return {.size = {static_cast<int>(ceil_div(sizeof(Record), sizeof(float))), 1}, .exact = true};
}

using Operation = std::variant<Copy, Resample, Convolve, Mix, Custom, Recolor, Routine, Inference>;

/// One immutable step on one plane, as data, so that the planner can fuse it.
struct Pass {
  std::string_view label;  ///< A literal.
  Operation operation;
  PlaneId output = 0;
};

/// 1, unless it has bodies or is a network.
int count_outputs(const Operation& operation);

/// In a fixed order: `Mix` gives its own plane first.
template <class Visit>
void for_each_input(const Operation& operation, Visit visit) {
  std::visit(Overloaded{[&](const Copy& copy) {
                          if (copy.input) visit(*copy.input);
                          if (copy.background) visit(*copy.background);
                          if (copy.coverage) visit(*copy.coverage);
                        },
                        [&](const Mix& mix) {
                          visit(mix.own);
                          for (const Mix::Term& term : mix.others) visit(term.plane);
                        },
                        [&](const Resample& resample) { visit(resample.input); },
                        [&](const Convolve& convolve) { visit(convolve.input); },
                        [&](const auto& own) {
                          for (const PlaneRef& input : own.inputs) visit(input);
                        }},
             operation);
}

std::vector<PlaneRef> inputs_of(const Operation& operation);

}  // namespace reelay

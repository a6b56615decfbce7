#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>

#include "pipeline/frame.hpp"
#include "ui/model/chain_geometry.hpp"

/// Setting a filter's values on the picture. Boxes are in pixels of the picture that the filter gets.
namespace reelay::ui {

/// A box, and the edges that are pulled: -1 for the left or top one and 1 for the other. With none it moves.
struct Grip {
  Box box;
  Point edges;
};

struct Marking {
  static constexpr auto shapes =
      std::to_array<std::string_view>({"Free", "Locked", "16:9", "4:3", "1:1", "9:16"});
  static constexpr std::size_t locked = 1;

  struct Drag {
    Grip grip;
    Vec from;
    Step step;  ///< As it was when the drag began.
  };

  /// The width over the height that a box is held to, in pixels of that format.
  std::optional<float> aspect(const Box& box, const FrameFormat& frame) const;

  int slot_id = 0;
  const FilterDescriptor* filter = nullptr;  ///< After an undo, the id may be another filter's.
  std::optional<std::size_t> color;          ///< The parameter, if a colour is picked instead.
  std::optional<Vec> spot;                   ///< Where the keys would pick it, in shares of the picture.
  std::size_t shape = 0;
  std::optional<Drag> drag;
  bool has_moved = false;  ///< The drag is more than a click.
};

/// Where a draft's filters have their boxes, on one input.
class ChainLayout {
 public:
  /// Throws as `ChainGeometry` does.
  ChainLayout(Draft filters, ChainInput given)
      : draft(std::move(filters)), input(std::move(given)), geometry(draft, input) {}

  /// Of a slot that `has_handles`. Empty if it shows nothing.
  Box place(std::size_t index) const;

  const Draft draft;
  const ChainInput input;
  const ChainGeometry geometry;

 private:
  mutable std::map<std::size_t, Box> places_;  ///< A text has to be drawn to be measured.
};

/// To the nearest whole number that the parameter takes.
void set_number(Step& step, std::string_view name, double value);

bool has_handles(const FilterDescriptor& filter);
/// Whether the filter's box can only be seen on the picture that it gets, and not on the chain's.
inline bool cuts_to_its_box(const FilterDescriptor& filter) {
  return filter.takes_rectangle && !filter.hides;
}
/// A rectangle stays within the frame, while other boxes may leave it.
inline std::optional<Vec> limits_of(const Step& step, Size frame) {
  return step.filter->takes_rectangle ? std::optional(vec_of(frame)) : std::nullopt;
}
/// The box after a drag by `offset`. It stays within `limits`, which begin at 0.
Box dragged(const Grip& grip, Vec offset, std::optional<float> aspect, std::optional<Vec> limits);
/// The step, whose box was `from`, with its box at `to`. A rectangle lies on even pixels, so that chroma
/// needs no interpolation.
Step placed(Step step, const Box& from, const Box& to, Size frame);

/// `#rrggbb`: the mean around a place, given in shares, of a picture of the screen's in host memory.
std::string color_at(const Frame& picture, Vec place);

}  // namespace reelay::ui

#pragma once

#include <optional>

#include "filters/core/chain/chain.hpp"
#include "ui/model/edit_history.hpp"
#include "ui/model/view_geometry.hpp"

namespace reelay::ui {

/// A filter's rectangle while it is drawn with the mouse, on the picture as that filter gets it.
struct Marking {
  int slot_id = 0;
  Chain earlier;  ///< The filters before it.
  Size picture;   ///< What those make.
  bool was_comparing = false;
  std::optional<Vec> anchor;  ///< Where the drag began.
};

/// The filters that run before the slot. Nothing if the draft has no such slot.
std::optional<Chain> chain_before(const Draft& draft, int slot_id);

/// Where the step's rectangle is on the screen, if the whole picture lies at `place`.
Box rectangle_on_screen(const Step& step, Size picture, const Box& place);
/// The step with the rectangle between two corners, on even pixels so that chroma needs no interpolation.
/// Nothing if that is empty.
std::optional<Step> with_rectangle(Step step, Size picture, const Box& place, Vec from, Vec to);

}  // namespace reelay::ui

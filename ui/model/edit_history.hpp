#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "filters/core/chain/chain.hpp"
#include "ui/model/view_geometry.hpp"

namespace reelay::ui {

/// A filter in the editor.
struct Slot {
  Step step;
  bool bypassed = false;
  int id = 0;  ///< Stays with the filter when it moves, so that a widget being dragged stays its own.
  bool of_demo = false;  ///< It came with the demo picture, and goes with it.
  /// What a redaction covers, in shares of the input, since its rectangle is rounded and may be cut off.
  std::optional<Box> hidden;
  bool operator==(const Slot&) const = default;
};

/// The chain as the editor shows it, bypassed filters included.
struct Draft {
  static Draft of(const Chain& chain);

  /// What runs.
  Chain chain() const;
  /// The same, up to that slot.
  Chain chain_before(std::size_t index) const;
  std::optional<std::size_t> index_of(int slot_id) const;
  Slot& add(Step step);
  void move(std::size_t from, std::size_t to);
  bool operator==(const Draft&) const = default;

  std::vector<Slot> slots;
};

/// Undo and redo. All changes of one gesture, such as a drag, are one step.
class EditHistory {
 public:
  explicit EditHistory(Draft draft) : states_{std::move(draft)} {}

  const Draft& current() const { return states_[place_]; }
  void change(Draft draft);
  /// The next change starts a new step.
  void end_gesture();

  bool can_undo() const { return place_ > 0; }
  bool can_redo() const { return place_ + 1 < states_.size(); }
  void undo();
  void redo();

 private:
  std::vector<Draft> states_;
  std::size_t place_ = 0;
  bool in_gesture_ = false;
};

}  // namespace reelay::ui

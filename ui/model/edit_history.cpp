#include "ui/model/edit_history.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace reelay::ui {

Draft Draft::of(const Chain& chain) {
  Draft draft;
  for (const Step& step : chain) draft.add(step);
  return draft;
}

Chain Draft::chain() const { return chain_before(slots.size()); }

Chain Draft::chain_before(std::size_t index) const {
  Chain result;
  for (const Slot& slot : std::span(slots).first(index))
    if (!slot.bypassed) result.push_back(slot.step);
  return result;
}

std::optional<std::size_t> Draft::index_of(int slot_id) const {
  const auto slot = std::ranges::find(slots, slot_id, &Slot::id);
  return slot == slots.end() ? std::nullopt : std::optional<std::size_t>(slot - slots.begin());
}

Slot& Draft::add(Step step) {
  const int id = slots.empty() ? 0 : std::ranges::max(slots, {}, &Slot::id).id + 1;
  return slots.emplace_back(Slot{.step = std::move(step), .id = id});
}

void Draft::move(std::size_t from, std::size_t to) {
  for (; from < to; ++from) std::swap(slots[from], slots[from + 1]);
  for (; from > to; --from) std::swap(slots[from], slots[from - 1]);
}

void EditHistory::change(Draft draft) {
  constexpr std::size_t most_steps = 500;
  if (draft == current()) return;
  if (in_gesture_) {
    states_.back() = std::move(draft);
    return;
  }
  states_.resize(place_ + 1);
  if (states_.size() > most_steps) states_.erase(states_.begin());
  states_.push_back(std::move(draft));
  place_ = states_.size() - 1;
  in_gesture_ = true;
}

void EditHistory::end_gesture() {
  // A drag that came back to where it began is no step.
  if (std::exchange(in_gesture_, false) && current() == states_[place_ - 1]) {
    states_.pop_back();
    --place_;
  }
}

void EditHistory::undo() {
  end_gesture();
  if (can_undo()) --place_;
}

void EditHistory::redo() {
  if (can_redo()) ++place_;
}

}  // namespace reelay::ui

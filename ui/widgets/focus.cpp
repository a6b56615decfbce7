#include "ui/widgets/focus.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "ui/widgets/paint.hpp"
#include "ui/window/imgui_compat.hpp"

namespace reelay::ui::focus {
namespace {

struct Stop {
  ImGuiID id = 0;
  Role role = Role::none;
  int depth = 0;  ///< How many menus and dialogs it lies in.
  int group = 0;  ///< Rises with each region.
  Vec place;
  std::string label;
};

struct FocusState {
  std::vector<Stop> stops;  ///< Of the last frame, in reading order.
  std::vector<Stop> joined;
  ImGuiID last_window = 0;
  int group = 0;
  std::map<int, ImGuiID> current;  ///< By depth, so that it returns when a menu closes.
  bool is_shown = false;
  bool is_taken = false;
  bool is_typing = false;
  bool will_type = false;
  Keyed waiting;
  std::string pressed;
  std::string letters;
  double last_letter = 0;
} focus_state;

int top_depth() { return ImGui::GetCurrentContext()->OpenPopupStack.Size; }

std::vector<const Stop*> reachable_stops() {
  std::vector<const Stop*> stops;
  for (const Stop& stop : focus_state.stops)
    if (stop.depth == top_depth()) stops.push_back(&stop);
  return stops;
}

/// The number of stops if none has the focus.
std::size_t place_in(const std::vector<const Stop*>& stops) {
  return std::ranges::find(stops, focus_state.current[top_depth()], &Stop::id) - stops.begin();
}

void go_to(const Stop& stop) {
  focus_state.current[stop.depth] = stop.id;
  focus_state.is_shown = true;
  focus_state.waiting = {.arrived = true};
}

void move_by(int step, const std::vector<const Stop*>& stops) {
  const std::size_t place = place_in(stops);
  const std::size_t count = stops.size();
  go_to(*stops[place == count ? (step > 0 ? 0 : count - 1) : (place + count + step) % count]);
}

/// Letters typed in a row spell a label's start, and the same one again goes to the next that begins with it.
void find_by_letter(const std::string& letter, const std::vector<const Stop*>& stops) {
  std::string& letters = focus_state.letters;
  if (ImGui::GetTime() - std::exchange(focus_state.last_letter, ImGui::GetTime()) > 1.5) letters.clear();
  const std::size_t place = place_in(stops);
  for (const std::string& start : {letters + letter, letter}) {
    const std::size_t first = place == stops.size() ? 0 : place + (start.size() == 1 ? 1 : 0);
    for (std::size_t i = 0; i < stops.size(); ++i) {
      const Stop& stop = *stops[(first + i) % stops.size()];
      if (!lower_case(stop.label).starts_with(start)) continue;
      letters = start;
      return go_to(stop);
    }
  }
}

void scroll_to(const Box& box) {
  const float top = ImGui::GetWindowPos().y;
  if (box.min.y < top) ImGui::SetScrollFromPosY(box.min.y - top - 8_dp, 0);
  if (box.max.y > top + ImGui::GetWindowHeight()) ImGui::SetScrollFromPosY(box.max.y - top + 8_dp, 1);
}

}  // namespace

Keyed join(const char* id, const Box& box, Role role, std::string_view label) {
  if (role == Role::none) return {};
  FocusState& state = focus_state;
  const ImGuiID window = ImGui::GetCurrentWindow()->ID;
  if (std::exchange(state.last_window, window) != window) ++state.group;
  const Stop& stop =
      state.joined.emplace_back(Stop{ImGui::GetID(id), role, ImGui::GetCurrentContext()->BeginPopupStack.Size,
                                     state.group, box.center(), std::string(label)});
  if (std::exchange(state.is_taken, false)) {
    state.current[stop.depth] = stop.id;
    state.waiting = {.arrived = true};
  }
  if (stop.depth == 0 && state.pressed == id) {
    state.pressed.clear();
    go_to(stop);
    state.waiting.entered = true;
  }
  if (stop.depth != top_depth() || state.current[stop.depth] != stop.id) return {};

  Keyed keyed = std::exchange(state.waiting, {});
  keyed.focused = true;
  if (keyed.arrived) scroll_to(box);
  if (state.is_shown && !state.is_typing) {  // A field has an outline of its own.
    // Above all, since the control has yet to draw itself.
    const ImRect seen = ImGui::GetCurrentWindow()->ClipRect;
    const Box ring = box.inset(-1).within({vec(seen.Min), vec(seen.Max)});
    if (!ring.empty())
      compat::stroke_rect(*ImGui::GetForegroundDrawList(), im(ring.min), im(ring.max), palette::text, 6_dp,
                          2_dp);
  }
  return keyed;
}

void take(bool shown) {
  focus_state.is_taken = true;
  focus_state.is_shown = focus_state.is_shown || shown;
}

void keep_at(const char* id) { focus_state.current[top_depth()] = ImGui::GetID(id); }

void note_typing() { focus_state.will_type = true; }

void end_frame() {
  FocusState& state = focus_state;
  state.stops = std::exchange(state.joined, {});
  std::ranges::stable_sort(state.stops, {}, [](const Stop& stop) {
    return std::tuple(stop.group, std::lround(stop.place.y), stop.place.x);
  });
  state.is_typing = std::exchange(state.will_type, false);
  state.group = 0;
  state.waiting = {};
  state.pressed.clear();
  std::erase_if(state.current, [](const auto& entry) { return entry.first > top_depth(); });
  if (top_depth() == 0) state.letters.clear();
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) clear();
  const std::vector<const Stop*> stops = reachable_stops();
  if (state.is_shown && top_depth() > 0 && !stops.empty() && place_in(stops) == stops.size())
    go_to(*stops[0]);
}

Point arrow_of(std::string_view key) {
  if (key.starts_with("Shift+")) key.remove_prefix(key.find('+') + 1);
  return {(key == "Right" ? 1 : 0) - (key == "Left" ? 1 : 0),
          (key == "Down" ? 1 : 0) - (key == "Up" ? 1 : 0)};
}

bool steer(const std::string& key) {
  const std::vector<const Stop*> stops = reachable_stops();
  if (stops.empty()) return false;
  const Point arrow = arrow_of(key);
  const bool in_menu = stops[0]->role == Role::item;
  if (key == "Tab" || key == "Shift+Tab" || (in_menu && arrow.y != 0)) {
    move_by(key == "Shift+Tab" || arrow.y < 0 ? -1 : 1, stops);
    return true;
  }
  if (in_menu && key.size() == 1) {
    find_by_letter(lower_case(key), stops);
    return true;
  }
  const std::size_t place = place_in(stops);
  if (place == stops.size()) return false;
  const Role role = stops[place]->role;
  const int stride = key.starts_with("Shift+") ? 10 : 1;
  Keyed& waiting = focus_state.waiting;
  waiting.entered = key == "Enter" || (key == "Space" && top_depth() > 0);
  if (role == Role::sideways) waiting.step.x = stride * arrow.x;
  if (role == Role::upright) waiting.step.y = stride * arrow.y;
  return waiting.entered || waiting.step != Point{};
}

void press(std::string_view id) { focus_state.pressed = id; }

bool clear() {
  focus_state.current.clear();
  return std::exchange(focus_state.is_shown, false);
}

bool is_shown() { return focus_state.is_shown; }

bool is_typing() { return focus_state.is_typing; }

}  // namespace reelay::ui::focus

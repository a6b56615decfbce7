#pragma once

#include <string_view>

#include "ui/model/view_geometry.hpp"
#include "ui/widgets/theme.hpp"

namespace reelay::ui {

/// Strokes on a grid of 16 by 16, each a letter and its numbers:
/// `L` a line through points, `P` a closed one, `F` a filled clockwise convex shape, `B` a rounded box by two
/// corners, `O` a ring and `D` a dot by centre and radius, `A` an arc by centre, radius and two angles in
/// degrees.
struct Icon {
  std::string_view strokes;
};

/// In the middle of the box, 16 dp across unless `size` says otherwise.
void draw_icon(const Box& box, Icon icon, Color color, float size = 0);

namespace icons {

inline constexpr Icon play{"F 4 2 14 8 4 14"};
inline constexpr Icon pause{"F 3 2 6.5 2 6.5 14 3 14 F 9.5 2 13 2 13 14 9.5 14"};
inline constexpr Icon step_back{"F 13 3 13 13 5.5 8 L 3.5 3 3.5 13"};
inline constexpr Icon step_on{"F 3 3 10.5 8 3 13 L 12.5 3 12.5 13"};
inline constexpr Icon loop{
    "L 2 8.5 2 6 4 4 13 4 L 11 1.5 13.5 4 11 6.5 L 14 7.5 14 10 12 12 3 12 L 5 9.5 2.5 12 5 14.5"};
inline constexpr Icon sound{"P 1.5 6 4 6 8 2.5 8 13.5 4 10 1.5 10 A 8 8 3.5 -40 40 A 8 8 6.5 -45 45"};
inline constexpr Icon muted{"P 1.5 6 4 6 8 2.5 8 13.5 4 10 1.5 10 L 11 6 15 10 L 15 6 11 10"};
inline constexpr Icon fullscreen{"L 2 6 2 2 6 2 L 10 2 14 2 14 6 L 14 10 14 14 10 14 L 6 14 2 14 2 10"};
inline constexpr Icon folder{"P 1.5 3 6 3 7.5 5 14.5 5 14.5 13.5 1.5 13.5"};
inline constexpr Icon file{"P 3.5 1.5 9.5 1.5 13 5 13 14.5 3.5 14.5 L 9 2 9 5.5 13 5.5"};
inline constexpr Icon film{"B 1.5 2.5 14.5 13.5 F 6.5 5.5 10.8 8 6.5 10.5"};
inline constexpr Icon camera{"B 1 4 10.5 12 L 10.5 7 15 4.5 15 11.5 10.5 9"};
inline constexpr Icon broadcast{"D 8 8 1.6 A 8 8 4 -45 45 A 8 8 4 135 225 A 8 8 7 -45 45 A 8 8 7 135 225"};
inline constexpr Icon still{
    "P 1.5 4.5 4.5 4.5 6 2.5 10 2.5 11.5 4.5 14.5 4.5 14.5 13.5 1.5 13.5 O 8 8.7 2.4"};
inline constexpr Icon record{"O 8 8 6.5 D 8 8 3.5"};
inline constexpr Icon stop{"F 3.5 3.5 12.5 3.5 12.5 12.5 3.5 12.5"};
inline constexpr Icon save{"L 8 1.5 8 10 L 4.5 7 8 10.5 11.5 7 L 2 10.5 2 14 14 14 14 10.5"};
inline constexpr Icon compare{"B 1.5 3 14.5 13 L 8 0.5 8 15.5 F 2 3.5 8 3.5 8 12.5 2 12.5"};
inline constexpr Icon rectangle{"L 4 1 4 12 15 12 L 1 4 12 4 12 15"};
inline constexpr Icon scopes{"L 2.5 14 2.5 9 L 6.2 14 6.2 2.5 L 9.8 14 9.8 6 L 13.5 14 13.5 10.5"};
inline constexpr Icon gauge{"A 8 9.5 6.5 150 390 L 8 9.5 11 5.5 D 8 9.5 1.6"};
inline constexpr Icon sidebar{"B 1.5 2.5 14.5 13.5 L 10 2.5 10 13.5"};
inline constexpr Icon keys{
    "B 0.5 3 15.5 13 D 4 6.5 0.9 D 6.7 6.5 0.9 D 9.3 6.5 0.9 D 12 6.5 0.9 L 5 10 11 10"};
inline constexpr Icon undo{"L 5.5 2.5 2 6 5.5 9.5 L 2 6 10 6 A 10 9.75 3.75 -90 90 L 10 13.5 6.5 13.5"};
inline constexpr Icon redo{"L 10.5 2.5 14 6 10.5 9.5 L 14 6 6 6 A 6 9.75 3.75 90 270 L 6 13.5 9.5 13.5"};
inline constexpr Icon plus{"L 8 3 8 13 L 3 8 13 8"};
inline constexpr Icon close{"L 4 4 12 12 L 12 4 4 12"};
inline constexpr Icon check{"L 3 8.5 6.5 12 13 4.5"};
inline constexpr Icon up{"L 4 10 8 6 12 10"};
inline constexpr Icon down{"L 4 6 8 10 12 6"};
inline constexpr Icon sideways{"L 6 4.5 2.5 8 6 11.5 L 10 4.5 13.5 8 10 11.5"};
inline constexpr Icon grip{"D 6 4 1.1 D 10 4 1.1 D 6 8 1.1 D 10 8 1.1 D 6 12 1.1 D 10 12 1.1"};
inline constexpr Icon terminal{"B 1 2.5 15 13.5 L 4 6 6.3 8 4 10 L 8 10.3 12 10.3"};
inline constexpr Icon bookmark{"P 3.5 2 12.5 2 12.5 14 8 10.8 3.5 14"};
inline constexpr Icon info{"O 8 8 6.5 L 8 7.3 8 11.5 D 8 5 1"};
inline constexpr Icon warning{"P 8 2 14.8 13.8 1.2 13.8 L 8 6.3 8 9.8 D 8 11.7 0.9"};
inline constexpr Icon microphone{"B 5.7 1.5 10.3 9.5 A 8 7.5 4.8 0 180 L 8 12.3 8 15"};
inline constexpr Icon screen{"B 1 2.5 15 11.5 L 8 11.5 8 14 L 5 14 11 14"};
inline constexpr Icon in_point{"L 10 2.5 5.5 2.5 5.5 13.5 10 13.5"};
inline constexpr Icon out_point{"L 6 2.5 10.5 2.5 10.5 13.5 6 13.5"};
inline constexpr Icon dropper{
    "L 7 4 12 9 L 8.5 5.5 3 11 2.3 13.7 5 13 10.5 7.5 F 8.7 5.2 12 1.7 14.3 4 10.8 7.3"};
inline constexpr Icon logo{"O 8 8 7 D 8 4.4 1.7 D 11.6 8 1.7 D 8 11.6 1.7 D 4.4 8 1.7 L 8 15 16 15"};

}  // namespace icons
}  // namespace reelay::ui

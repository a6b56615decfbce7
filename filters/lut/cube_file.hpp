#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace reelay {

inline constexpr int max_cube_size = 129;
inline constexpr int max_curve_size = 65536;
inline constexpr std::size_t max_cube_bytes = std::size_t{128} << 20;

/// The grid of a 1D or a 3D table.
struct LutGrid {
  int size = 0;  ///< Entries along an axis; 0 if there is no such table.
  std::array<float, 3> least{0, 0, 0};
  std::array<float, 3> most{1, 1, 1};
};

/// A .cube file as Adobe and Resolve define it: curves, a cube, or curves and then a cube.
struct CubeFile {
  LutGrid curves;
  LutGrid cube;
  /// `floats_in_color` for each entry, in the file's order, in which red changes fastest.
  std::vector<float> values;
  bool overshoots = false;  ///< Some value is below 0 or above 1.
};

/// Throws a usage error that names the line.
CubeFile parse_cube(std::string_view bytes);

/// The last few files are kept until they change, since every edit of a chain plans it again. Thread-safe.
std::shared_ptr<const CubeFile> load_cube(const std::string& path);

}  // namespace reelay

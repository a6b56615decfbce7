#include <algorithm>
#include <cmath>

#include "filters/lut/cube_file.hpp"
#include "tests/fuzz/fuzz.hpp"

/// Whatever is accepted must be safe for the body, which checks no index.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::optional<reelay::CubeFile> file = reelay::parsed_or_refused(data, size, reelay::parse_cube);
  if (!file) return 0;
  const int side = file->cube.size;
  reelay::require(!file->values.empty() &&
                  std::ssize(file->values) == 4L * (file->curves.size + side * side * side));
  reelay::require(std::ranges::all_of(file->values, [](float value) { return std::isfinite(value); }));
  for (const reelay::LutGrid& grid : {file->curves, file->cube}) {
    reelay::require(grid.size != 1);
    for (int c = 0; c < 3; ++c)
      reelay::require(std::isfinite(reelay::max_curve_size / (grid.most[c] - grid.least[c])));
  }
  return 0;
}

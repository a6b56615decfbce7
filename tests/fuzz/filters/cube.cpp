#include <algorithm>
#include <cmath>

#include "filters/lut/cube_file.hpp"
#include "tests/fuzz/fuzz.hpp"

/// Whatever is accepted must be safe for the body, which checks no index.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace reelay;
  const std::optional<CubeFile> file = parsed_or_refused(data, size, parse_cube);
  if (!file) return 0;
  const int side = file->cube.size;
  require(!file->values.empty() && std::ssize(file->values) == 3L * (file->curves.size + side * side * side));
  require(std::ranges::all_of(file->values, [](float value) { return std::isfinite(value); }));
  for (const LutGrid& grid : {file->curves, file->cube}) {
    require(grid.size != 1);
    for (int c = 0; c < 3; ++c) require(std::isfinite(max_curve_size / (grid.most[c] - grid.least[c])));
  }
  return 0;
}

#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <random>
#include <string>

namespace reelay::test {

/// Curves with that many entries, if any, and then a cube of that size, if any.
inline std::string random_cube_text(int curve_size, int cube_size) {
  std::string text;
  if (curve_size > 0) text += fmt::format("LUT_1D_SIZE {}\n", curve_size);
  if (cube_size > 0) text += fmt::format("LUT_3D_SIZE {}\n", cube_size);
  std::minstd_rand random(curve_size + cube_size);
  for (int i = 0; i < 3 * (curve_size + cube_size * cube_size * cube_size); ++i)
    text += fmt::format("0.{:03}{}", random() % 1000, i % 3 == 2 ? '\n' : ' ');
  return text;
}

/// A .cube file that lasts as long as this does.
class TemporaryCube {
 public:
  explicit TemporaryCube(const std::string& text) { std::ofstream(path_) << text; }
  ~TemporaryCube() { unlink(path_.c_str()); }
  TemporaryCube(const TemporaryCube&) = delete;
  TemporaryCube& operator=(const TemporaryCube&) = delete;

  std::string chain() const { return "lut='" + path_ + "'"; }

 private:
  std::string path_ =
      fmt::format("{}reelay-{}-{}.cube", testing::TempDir(), getpid(), std::random_device()());
};

}  // namespace reelay::test

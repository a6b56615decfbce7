#include "tests/support/random_chain.hpp"

#include <fmt/core.h>

#include "tests/support/pictures.hpp"

namespace reelay::test {
namespace {

// The standard's distributions differ between libraries, and a seed should mean the same everywhere.
int between(std::mt19937& random, int least, int most) {
  return least + static_cast<int>(random() % (most - least + 1));
}

template <class Value>
Value pick(std::mt19937& random, std::initializer_list<Value> values) {
  return values.begin()[random() % values.size()];
}

Size random_size(std::mt19937& random, int largest_side) {
  return {between(random, 8, largest_side), between(random, 8, largest_side)};
}

std::string random_step(std::mt19937& random, int largest_side) {
  const double strength = between(random, 4, 10) / 10.0;
  switch (random() % 5) {
    case 0: {
      const Size size = random_size(random, largest_side);
      return fmt::format("resize={}:method={}", to_string(size),
                         pick(random, {"bilinear", "bicubic", "lanczos"}));
    }
    case 1: return fmt::format("blur={}", strength * pick(random, {1, 1, 2, 5, 20}));
    case 2: return fmt::format("sharpen={}:sigma={}", strength, pick(random, {0.6, 1.0, 2.0}));
    case 3:
      return std::string("color=") +
             pick(random, {"bt601", "bt709", "bt2020", "range=full", "range=limited"});
    default:
      return std::string("color=format=") +
             pick(random, {"yuv420p", "yuv422p10", "yuv444p", "yuv420p16", "rgb"});
  }
}

}  // namespace

Chain random_chain(std::mt19937& random, int longest, int largest_side) {
  Chain chain;
  for (int left = between(random, 1, longest); left > 0; --left)
    chain.push_back(parse_chain(random_step(random, largest_side)).at(0));
  return chain;
}

FrameFormat random_format(std::mt19937& random, int largest_side) {
  PixelFormat pixels = pick(
      random, {PixelFormat::yuv({2, 2}), PixelFormat::yuv({2, 2}), PixelFormat::yuv({2, 1}),
               PixelFormat::yuv({1, 2}), PixelFormat::yuv({1, 1}), PixelFormat::gray(), PixelFormat::rgb()});
  pixels.depth = pick(random, {8, 8, 10, 16});
  return format_of(random_size(random, largest_side), pixels);
}

}  // namespace reelay::test

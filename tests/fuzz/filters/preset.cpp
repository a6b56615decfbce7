#include "filters/core/chain/preset.hpp"

#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return reelay::fuzz_round_trip(
      data, size, [](std::string_view bytes) { return reelay::parse_preset(bytes); }, reelay::to_preset_text);
}

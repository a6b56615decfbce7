#include "filters/core/chain/chain.hpp"

#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return reelay::fuzz_round_trip(
      data, size, [](std::string_view text) { return reelay::parse_chain(text); },
      [](const reelay::Chain& chain) { return to_string(chain); });
}

#include "filters/core/network/tflite_file.hpp"
#include "tests/fuzz/network.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return reelay::fuzz_network(data, size, reelay::parse_tflite);
}

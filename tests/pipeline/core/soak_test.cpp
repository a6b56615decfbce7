#include "tests/support/soak.hpp"

#include <gtest/gtest.h>

#include "tests/support/fake_gpu.hpp"

namespace reelay::test {
namespace {

TEST(Soak, OnTheCpu) {
  soak(open_backend({.choice = BackendChoice::cpu, .threads = 2}, {}), [] { return 0; });
}

TEST(Soak, OnAFakeGpu) {
  const auto gpu = std::make_shared<FakeGpu>();
  soak(gpu, [&] { return gpu->device_pool().allocated_bytes(); });
}

}  // namespace
}  // namespace reelay::test

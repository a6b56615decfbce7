#include "pipeline/frame_pool.hpp"

#include <gtest/gtest.h>

namespace reelay {
namespace {

TEST(FramePool, ReusesABufferOnlyAfterItsLastHolder) {
  FramePool pool;
  auto first = pool.take_buffer(100);
  auto copy = first;
  const std::byte* address = first.get();
  first.reset();
  EXPECT_NE(pool.take_buffer(100).get(), address);
  copy.reset();
  EXPECT_EQ(pool.take_buffer(100).get(), address);
  EXPECT_EQ(pool.allocated_bytes(), 200);
}

TEST(FramePool, FreesSizesThatAreNoLongerAskedFor) {
  FramePool pool;
  for (std::size_t bytes = 1000; bytes < 2000; ++bytes) pool.take_buffer(bytes);
  EXPECT_LT(pool.allocated_bytes(), 40'000);
  for (int i = 0; i < 300; ++i) pool.take_buffer(64);
  EXPECT_EQ(pool.allocated_bytes(), 64);
}

}  // namespace
}  // namespace reelay

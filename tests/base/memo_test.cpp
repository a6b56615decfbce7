#include "base/memo.hpp"

#include <gtest/gtest.h>

#include <string>

namespace reelay {
namespace {

TEST(Memo, MakesOnlyWhatIsNotAmongTheLatest) {
  Memo<char, int, 2> memo;
  std::string made;
  for (const char key : std::string("abacab")) {
    const auto make = [&] {
      made += key;
      return key - 'a';
    };
    EXPECT_EQ(memo.get(key, make), key - 'a');
  }
  EXPECT_EQ(made, "abcb");
}

}  // namespace
}  // namespace reelay

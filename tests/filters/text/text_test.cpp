#include "base/text.hpp"

#include <gtest/gtest.h>

#include <array>

namespace reelay {
namespace {

TEST(Printable, KeepsAnyLanguageAndEscapesWhatSteersATerminal) {
  EXPECT_EQ(printable("\u00e9t\u00e9 \u65e5\u672c \U0001f3ac"), "\u00e9t\u00e9 \u65e5\u672c \U0001f3ac");
  EXPECT_EQ(printable("a\x1b]0;b\a\r\n\x7f"), "a\\x1b]0;b\\x07\\x0d\\x0a\\x7f");
  EXPECT_EQ(printable("\xc2\x9b"), "\\xc2\\x9b");
  EXPECT_EQ(printable("\xc0\x9b \xe9 \xe2\x82"), "\\xc0\\x9b \\xe9 \\xe2\\x82");
}

TEST(NearestName, ForgivesSlipsButDoesNotGuess) {
  constexpr std::array<std::string_view, 3> names{"resize", "blur", "sharpen"};
  EXPECT_EQ(nearest_name("bulr", names), "blur");
  EXPECT_EQ(nearest_name("SHA", names), "sharpen");
  EXPECT_EQ(nearest_name("denoise", names), std::nullopt);
  EXPECT_EQ(suggestion("zoom", names), "use resize, blur or sharpen");
}

}  // namespace
}  // namespace reelay

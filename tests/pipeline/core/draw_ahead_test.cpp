#include "filters/text/draw_ahead.hpp"

#include <gmock/gmock.h>

#include <stdexcept>

#include "base/channel.hpp"

namespace reelay::test {
namespace {

/// One thread that says which text it has begun, and finishes when it is let. A sheet is as long as its text.
class DrawingAhead : public testing::Test {
 protected:
  void TearDown() override { permits_.close(); }

  /// Lets it finish the text at hand, and gives the one that it begins then.
  std::optional<std::string> next() {
    permits_.push(true);
    return begun_.pop();
  }

  Channel<std::string> begun_{16, Overflow::block};
  Channel<bool> permits_{16, Overflow::block};
  DrawAhead ahead_{1, [this] {
                     return [this](const std::string& text) {
                       begun_.push(text);
                       permits_.pop();
                       if (text == "fails") throw std::runtime_error(text);
                       return Sheet{.bytes = text.size()};
                     };
                   }};
};

TEST_F(DrawingAhead, GivesEachTextItsOwnSheetAndForgetsThoseBefore) {
  ahead_.expect({"a", "bb", "ccc", "dddd"});
  EXPECT_EQ(begun_.pop(), "a");
  EXPECT_EQ(next(), "bb");
  EXPECT_EQ(next(), "ccc");
  EXPECT_EQ(ahead_.take("bb").sheet.value().bytes, 2U);
  EXPECT_FALSE(ahead_.take("a").was_expected);
}

TEST_F(DrawingAhead, NeverWaitsAndDropsWhatComesTooLate) {
  ahead_.expect({"a", "bb", "ccc", "dddd"});
  EXPECT_EQ(begun_.pop(), "a");
  const DrawAhead::Taken early = ahead_.take("bb");
  EXPECT_TRUE(early.was_expected);
  EXPECT_FALSE(early.sheet);
  EXPECT_EQ(next(), "ccc");
  EXPECT_EQ(next(), "dddd");
  EXPECT_EQ(ahead_.take("ccc").sheet.value().bytes, 3U);
}

TEST_F(DrawingAhead, GivesUpAllAfterAWrongGuess) {
  ahead_.expect({"a", "bb"});
  EXPECT_EQ(begun_.pop(), "a");
  EXPECT_FALSE(ahead_.take("other").was_expected);
  ahead_.expect({"ccc"});
  EXPECT_EQ(next(), "ccc");
  EXPECT_FALSE(ahead_.take("ccc").sheet);
}

TEST_F(DrawingAhead, LeavesATextThatFailsToItsOwner) {
  ahead_.expect({"fails"});
  EXPECT_EQ(begun_.pop(), "fails");
  permits_.push(true);
  EXPECT_FALSE(ahead_.take("fails").sheet);
}

}  // namespace
}  // namespace reelay::test

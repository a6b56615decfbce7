#include <gmock/gmock.h>

#include "pipeline/bench/page.hpp"
#include "pipeline/bench/tables.hpp"

namespace reelay {
namespace {

using testing::HasSubstr;
using testing::Not;

ModeRace race_of(Timing graph, Timing stream) { return {.graph = graph, .stream = stream}; }

TEST(BenchVerdict, NamesAWinnerOnlyBeyondTheNoise) {
  EXPECT_EQ(verdict(race_of({10, 9, 11}, {20, 19, 21})), "graph 2.00x faster");
  EXPECT_EQ(verdict(race_of({15, 15, 15}, {10, 10, 10})), "stream 1.50x faster");
  EXPECT_EQ(verdict(race_of({10, 9, 13}, {14, 12, 15})), "no difference");
  EXPECT_EQ(verdict(race_of({100, 100, 100}, {102, 102, 102})), "no difference");
}

TEST(BenchText, WarnsWhenTheModesDisagree) {
  BenchResults results{.gpu = "GPU", .workloads = {{.races = {race_of({1, 1, 1, 1, 7}, {1, 1, 1, 1, 7})}}}};
  EXPECT_THAT(to_text(results), Not(HasSubstr("WARNING")));
  results.workloads[0].races[0].stream->digest = 8;
  EXPECT_THAT(to_text(results), HasSubstr("WARNING"));
}

TEST(BenchPage, KeepsTextAsText) {
  const std::string name = "<script>&";
  const std::string html = to_html(
      {.gpu = name, .workloads = {{.name = name, .chain = name, .races = {race_of({1, 1, 1}, {2, 2, 2})}}}});
  EXPECT_THAT(html, Not(HasSubstr("<script")));
  EXPECT_THAT(html, HasSubstr("&#60;script&#62;&#38;"));
}

}  // namespace
}  // namespace reelay

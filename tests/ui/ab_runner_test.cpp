#include "ui/player/ab_runner.hpp"

#include <gtest/gtest.h>

#include "pipeline/demo_picture.hpp"

namespace reelay::ui {
namespace {

/// On the CPU both modes run the same code, which is enough to test when rounds run and what they are of.
class AbRunnerTest : public testing::Test {
 protected:
  void ask(AbRequest::Effort effort, std::string_view chain) {
    runner.request({.effort = effort, .settings = {.chain = parse_chain(chain)}, .samples = {sample}});
  }

  AbReport after_rounds(int rounds) const {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
      const AbResult result = runner.result(AbSubject::video);
      if (result.report && !result.outdated && result.report->rounds() >= rounds) return *result.report;
    }
  }

  std::shared_ptr<Backend> backend = open_backend({BackendChoice::cpu, 0, 1}, [](const std::string&) {});
  Frame sample = DemoPicture({64, 36}).draw(0, backend->host_pool());
  Messages messages{[](const std::string& text) { ADD_FAILURE() << text; }};
  AbRunner runner{backend, messages};
};

TEST_F(AbRunnerTest, MeasuresBothModesAndStartsAfreshAfterAnEdit) {
  ask(AbRequest::Effort::steady, "blur=1");
  const AbReport first = after_rounds(2);
  EXPECT_EQ(first.frame.stream.size(), first.frame.graph.size());
  EXPECT_EQ(first.digest.graph, first.digest.stream);

  ask(AbRequest::Effort::steady, "blur=3");
  const AbReport second = after_rounds(1);
  EXPECT_EQ(second.chain, "blur=3");
  EXPECT_NE(second.digest.graph, first.digest.graph);
}

TEST_F(AbRunnerTest, KeepsItsLastFiguresWhileItMayNotMeasure) {
  ask(AbRequest::Effort::steady, "blur=1");
  after_rounds(1);
  ask(AbRequest::Effort::none, "blur=3");
  std::this_thread::sleep_for(std::chrono::seconds(1));
  const AbResult result = runner.result(AbSubject::video);
  EXPECT_TRUE(result.outdated);
  EXPECT_EQ(result.report->chain, "blur=1");
}

}  // namespace
}  // namespace reelay::ui

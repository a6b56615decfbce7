#include "pipeline/plan/planner.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "pipeline/plan/plan.hpp"
#include "tests/pixels/cubes.hpp"
#include "tests/support/pictures.hpp"

namespace reelay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const FrameFormat full_hd = format_of({1920, 1080});

std::shared_ptr<const Plan> plan_for(std::string_view chain, const FrameFormat& input = full_hd,
                                     bool fuse = true) {
  return make_plan(parse_chain(chain), input, {{}}, fuse);
}

std::vector<std::string> stages_of(std::string_view chain, bool fuse = true) {
  std::vector<std::string> labels;
  const auto plan = plan_for(chain, full_hd, fuse);
  for (const Stage& stage : plan->stages) labels.push_back(label_of(stage));
  return labels;
}

FrameFormat result_of(std::string_view chain, const FrameFormat& input = full_hd) {
  return output_of(parse_chain(chain), input).format;
}

TEST(Planner, ShowsTheReferenceChainAsTwoStages) {
  EXPECT_EQ(describe(*plan_for("resize=1280x720,color=matrix=bt601,blur=1.5,sharpen=0.8")),
            "input    1920x1080 yuv420p, bt709, limited range, chroma left\n"
            "stage 1\n"
            "  in.Y -> t3 1280x720  resize: resample (windows of 10x10)\n"
            "  in.Cb -> t4 640x360  resize: resample (windows of 10x10)\n"
            "  in.Cr -> t5 640x360  resize: resample (windows of 10x10)\n"
            "stage 2\n"
            "  t3 t4 t5 -> out.Y 1280x720  color + blur + sharpen: mix with bilinear chroma, convolve 11x11, "
            "unsharp 7x7\n"
            "  t4 t5 -> out.Cb 640x360  color + blur: mix, convolve 7x7\n"
            "  t4 t5 -> out.Cr 640x360  color + blur: mix, convolve 7x7\n"
            "output   1280x720 yuv420p, bt601, limited range, chroma left\n"
            "scratch  1.4 MB for each frame in flight\n");
}

TEST(Planner, FusesWhatCanShareATileOrATable) {
  EXPECT_THAT(stages_of("blur=1,sharpen,color=range=full"), ElementsAre("blur + sharpen + color"));
  EXPECT_THAT(stages_of("blur=1,resize=640x360"), ElementsAre("blur + resize"));
  EXPECT_THAT(stages_of("resize=640x360,sharpen"), ElementsAre("resize + sharpen"));
  EXPECT_THAT(stages_of("blur=1,sharpen", false), ElementsAre("blur", "sharpen"));
}

TEST(Planner, FusesColorBodiesUnlessThatSkipsAClamp) {
  const TemporaryCube inside(random_cube_text(0, 2));
  const TemporaryCube beyond("LUT_1D_SIZE 2\n0 0 0\n1.2 1 1\n");
  FrameFormat hdr = format_of({1920, 1080}, PixelFormat::yuv({2, 2}, 10));
  hdr.color.transfer = Transfer::hlg;
  const auto plan = plan_for("tonemap," + inside.chain() + ",adjust=gamma=1.2,sharpen", hdr);
  ASSERT_EQ(plan->stages.size(), 2);
  EXPECT_EQ(label_of(plan->stages[0]), "tonemap + lut + adjust");
  EXPECT_EQ(stages_of(inside.chain() + "," + beyond.chain()).size(), 1);
  EXPECT_EQ(stages_of(beyond.chain() + "," + inside.chain()).size(), 2);
  EXPECT_EQ(stages_of(inside.chain() + ",adjust=gamma=2," + inside.chain()).size(), 2);
  EXPECT_EQ(stages_of(inside.chain() + ",crop=2:2:640:360," + inside.chain()).size(), 2);
  EXPECT_EQ(stages_of(inside.chain() + "," + inside.chain(), false).size(), 2);
  std::string five = inside.chain();
  for (int i = 1; i < 5; ++i) five += "," + inside.chain();
  EXPECT_EQ(stages_of(five).size(), 2);
}

TEST(Planner, KeepsTheClampBetweenTwoResizesThatOvershoot) {
  EXPECT_THAT(stages_of("resize=1280x720,resize=640x360"), ElementsAre("resize", "resize"));
}

TEST(Planner, DropsWorkThatChangesNothingOrThatNobodyReads) {
  EXPECT_THAT(stages_of("resize=1920x1080,blur=0,sharpen=0,color=bt709"), ElementsAre("copy"));
  EXPECT_EQ(plan_for("blur=2,color=format=gray")->stages.at(0).size(), 1);
}

TEST(Planner, ScratchMemoryDoesNotGrowWithTheChain) {
  std::string chain = "blur,blur,blur";
  const std::size_t bytes = plan_for(chain, full_hd, false)->scratch_bytes;
  for (int i = 0; i < 40; ++i) chain += ",blur";
  EXPECT_EQ(plan_for(chain, full_hd, false)->scratch_bytes, bytes);
}

TEST(Planner, ResizeKeepsTheShapeThatTheViewerSees) {
  FrameFormat anamorphic = format_of({720, 480});
  anamorphic.pixel_aspect = {32, 27};
  EXPECT_EQ(result_of("resize=640x640").pixel_aspect, (Ratio{16, 9}));
  EXPECT_EQ(result_of("resize=x480", anamorphic).size, (Size{854, 480}));
  EXPECT_EQ(result_of("resize=x480", anamorphic).pixel_aspect, Ratio{});
  EXPECT_EQ(result_of("resize=1000x").size, (Size{1000, 562}));
  EXPECT_EQ(result_of("resize=501x501:fit=inside").size, (Size{500, 282}));
  EXPECT_EQ(result_of("resize=500x500:fit=cover").size, (Size{500, 500}));
  EXPECT_EQ(result_of("resize=3840x2160:fit=inside:enlarge=no").size, full_hd.size);
  EXPECT_EQ(result_of("resize=x2160:enlarge=no").size, full_hd.size);
}

TEST(Planner, SizesApplyToTheUprightPicture) {
  FrameFormat portrait = full_hd;
  portrait.orientation = {.transpose = true, .flip_x = true};
  EXPECT_EQ(result_of("resize=x640", portrait).size, (Size{360, 640}));
  EXPECT_EQ(result_of("", portrait).orientation, Orientation{});
}

TEST(Planner, ADerivedSideBeyondTheLimitIsWrongUsage) {
  try {
    plan_for("resize=x16384");
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.fault(), Fault::usage);
    EXPECT_THAT(error.what(), HasSubstr("16384"));
  }
}

TEST(Planner, TagsFollowThePixels) {
  EXPECT_EQ(result_of("color=bt2020:full").color, (ColorTags{Matrix::bt2020, Range::full}));
  EXPECT_EQ(result_of("color=format=rgb").color, (ColorTags{Matrix::rgb, Range::full}));
  const ChainOutput from_rgb =
      output_of(parse_chain("color=bt601"), format_of({1920, 1080}, PixelFormat::rgb()));
  EXPECT_EQ(from_rgb.as(PixelFormat{}).color.matrix, Matrix::bt601);
}

TEST(Planner, SaysWhenRedactComesTooLateOrHidesNothing) {
  for (const char* chain : {"blur=3,redact=0:0:9:9", "pad=900x900:blur,resize=x100,redact=0:0:9:9"})
    EXPECT_THAT(plan_for(chain)->notes, ElementsAre(HasSubstr("put redact before it"))) << chain;
  EXPECT_THAT(plan_for("redact=0:0:9:9,blur=3")->notes, testing::IsEmpty());
  ChainInput cut(full_hd);
  cut.span = {1, 2};
  for (const char* chain : {"redact=0:0:9:9:end=1", "redact=0:0:9:9:start=2"})
    EXPECT_THAT(make_plan(parse_chain(chain), cut)->notes, ElementsAre(HasSubstr("redact hides nothing")))
        << chain;
  EXPECT_THAT(make_plan(parse_chain("redact=0:0:9:9:start=1.5"), cut)->notes, testing::IsEmpty());
}

TEST(Planner, NeverBlendsFieldsSilently) {
  FrameFormat interlaced = full_hd;
  interlaced.fields = FieldOrder::top_first;
  EXPECT_THAT(plan_for("resize=x540", interlaced)->notes,
              testing::Contains(HasSubstr("blends its two fields")));
  EXPECT_EQ(result_of("resize=x540", interlaced).fields, FieldOrder::progressive);
  EXPECT_EQ(result_of("resize=1440x1080", interlaced).fields, FieldOrder::top_first);
}

TEST(Planner, TellsOfFieldsWhoseColoursAloneAreBlended) {
  FrameFormat interlaced = full_hd;
  interlaced.fields = FieldOrder::top_first;
  for (const char* chain : {"color=bt601", "color=format=yuv422p", "color=format=rgb"}) {
    EXPECT_THAT(plan_for(chain, interlaced)->notes, testing::Contains(HasSubstr("blends the colours")))
        << chain;
    EXPECT_EQ(result_of(chain, interlaced).fields, FieldOrder::top_first) << chain;
  }
  for (const char* chain : {"color=range=full", "redact=0:0:64:64:mosaic"})
    EXPECT_THAT(plan_for(chain, interlaced)->notes, Not(testing::Contains(HasSubstr("blends")))) << chain;
}

}  // namespace
}  // namespace reelay::test

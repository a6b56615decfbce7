#include <gmock/gmock.h>

#include "filters/lut/cube_file.hpp"
#include "tests/filters/text/helpers.hpp"

namespace reelay {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

constexpr std::string_view corners = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";

TEST(CubeFiles, AreReadHoweverTheyWereSaved) {
  for (const char* text : {
           "LUT_1D_SIZE 2\n0 0.25 -1\n1 0.5 2\n",
           "LUT_1D_SIZE 2\n0 0.25 -1\n1 0.5 2",
           "\xEF\xBB\xBFLUT_1D_SIZE 2\r\n0 0.25 -1\r\n1 0.5 2\r\n\r\n",
           "LUT_1D_SIZE 2\r0 0.25 -1\r1 0.5 2\r",
           "# 1 2 3\nTITLE \"No. #1: 2 3 \xE9\"\n\n  LUT_1D_SIZE\t2 # two\n0 0.25 -1\n#half\n1 0.5 2\n",
           "lut_1d_size 2\n\t0.000000\t.25\t-1.\n+1   5e-1   2.0E+00  \n",
       }) {
    const CubeFile file = parse_cube(text);
    EXPECT_EQ(file.curves.size, 2) << text;
    EXPECT_EQ(file.cube.size, 0);
    EXPECT_THAT(file.values, ElementsAre(0, 0.25, -1, 0, 1, 0.5, 2, 0)) << text;
  }
}

TEST(CubeFiles, TakeAdobesDomainOnEitherSideOfTheSize) {
  const CubeFile file =
      parse_cube("DOMAIN_MIN 0 -1 0.5\nLUT_3D_SIZE 2\nDOMAIN_MAX 1 2 3\n" + std::string(corners));
  EXPECT_THAT(file.cube.least, ElementsAre(0, -1, 0.5));
  EXPECT_THAT(file.cube.most, ElementsAre(1, 2, 3));
}

TEST(CubeFiles, TakeResolvesShaperAndRanges) {
  const CubeFile file = parse_cube(
      "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 4\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n0 0 0\n2 2 2\n" +
      std::string(corners));
  EXPECT_THAT(file.curves.least, ElementsAre(-1, -1, -1));
  EXPECT_THAT(file.curves.most, ElementsAre(4, 4, 4));
  EXPECT_THAT(file.cube.most, ElementsAre(2, 2, 2));
  EXPECT_EQ(file.values.size(), 40);
}

TEST(CubeFiles, InVideoRangeHaveBlackAt64AndWhiteAt940) {
  const CubeFile in = parse_cube("LUT_1D_SIZE 1024\nLUT_IN_VIDEO_RANGE\n" + [] {
    std::string entries;
    for (int i = 0; i < 1024; ++i) entries += "0 0 0\n";
    return entries;
  }());
  const auto entry_of = [&](float signal) {
    return 1023 * (signal - in.curves.least[0]) / (in.curves.most[0] - in.curves.least[0]);
  };
  EXPECT_NEAR(entry_of(0), 64, 1e-3);
  EXPECT_NEAR(entry_of(1), 940, 1e-3);
  const CubeFile out = parse_cube("LUT_1D_SIZE 2\nLUT_OUT_VIDEO_RANGE\n0.062561 0 0\n0.918866 0 0\n");
  EXPECT_THAT(out.values[0], FloatNear(0, 1e-5));
  EXPECT_THAT(out.values[4], FloatNear(1, 1e-5));
}

TEST(CubeFiles, NameTheLineOfAFault) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "line 1: it has no LUT_3D_SIZE"},
           {"0 0 0\n", "line 1: entries begin before"},
           {"\n\nLUT_3D_SIZE 130\n", "line 3: the size must be a whole number from 2 to 129"},
           {"LUT_1D_SIZE 1\n", "line 1: the size must be a whole number from 2 to 65536"},
           {"LUT_3D_SIZE 2\nLUT_3D_SIZE 2\n", "line 2: the size is given twice"},
           {"LUT_3D_SIZE 2\n0 0 0\n1 1 1\n", "line 3: it ends after 2 of its 8 entries"},
           {"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1\n", "line 4: there are more than the 2 entries"},
           {"LUT_1D_SIZE 2\r\n0 0\r\n", "line 2: it needs 3 numbers"},
           {"LUT_1D_SIZE 2\n0 0 0 7\n", "line 2: '7' is one value too many"},
           {"LUT_1D_SIZE 2\n0,5 0 0\n", "line 2: '0,5' has a comma"},
           {"LUT_1D_SIZE 2\n0 nan 0\n", "line 2: 'nan' is not a usable number"},
           {"LUT_1D_SIZE 2\n0 0 0\nDOMAIN_MAX 1 1 1\n",
            "line 3: 'DOMAIN_MAX 1 1 1' stands among the entries"},
           {"LUT_1D_SIZE 2\nDOMAIN_MAX 1 0 1\n0 0 0\n", "line 3: the domain above this line"},
           {"<html>\n", "line 1: '<html>' is neither"}}) {
    EXPECT_THAT(usage_error_of([text = text] { parse_cube(text); }), testing::StartsWith(message));
  }
}

}  // namespace
}  // namespace reelay

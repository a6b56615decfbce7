#include "filters/core/chain/chain.hpp"

#include <gmock/gmock.h>

#include "tests/filters/text/helpers.hpp"

namespace reelay {
namespace {

using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

TEST(ChainText, TakesValuesByPositionThenByName) {
  const Chain chain = parse_chain("resize=640x360:lanczos:fit=cover,sharpen=sigma=2");
  ASSERT_EQ(chain.size(), 2);
  EXPECT_EQ(chain[0].size("size"), (Size{640, 360}));
  EXPECT_EQ(chain[0].choice("method"), "lanczos");
  EXPECT_EQ(chain[0].choice("fit"), "cover");
  EXPECT_EQ(chain[1].number("amount"), 1);
  EXPECT_EQ(chain[1].number("sigma"), 2);
}

TEST(ChainText, ReadsWhatPeopleType) {
  const Cases cases{
      {"", ""},
      {" Resize = 1280X720 : Method = LANCZOS , ", "resize=1280x720:method=lanczos"},
      {"resize=1280 \u00d7 720", "resize=1280x720"},
      {"resize=x720,,resize=16384x", "resize=x720,resize=16384x"},
      {"resize='64x48':method='bicubic'", "resize=64x48"},
      {"blur=.5,blur=+3.,blur=1e1", "blur=0.5,blur=3,blur=10"},
      {"blur=\u00a01.5", "blur=1.5"},
      {"color=BT.709:tv:yuv420p10le", "color=matrix=bt709:range=limited:format=yuv420p10"},
      {"color=format=grey", "color=format=gray"},
      {R"(lut="my look, 2.cube",blur="3")", "lut='my look, 2.cube',blur=3"},
      {"lut=a'b c'.cube", "lut='ab c.cube'"},
      {"overlay=Bob's and Al''s.png:centre,overlay='it''s':x=-3",
       "overlay='Bob''s and Al''''s.png':at=center,overlay='it''s':x=-3"},
      {R"(overlay="rtsp://host:554/a?b=c":start='1:02.5')", "overlay='rtsp://host:554/a?b=c':start=62.5"},
      {"fps=29.97,fps=23.98,fps=12.5,fps=60/2,fps=0.1,fps=59.94",
       "fps=30000/1001,fps=24000/1001,fps=25/2,fps=30,fps=1/10,fps=60000/1001"},
  };
  for (const auto& [typed, plain] : cases) EXPECT_EQ(to_string(parse_chain(typed)), plain) << typed;
}

TEST(ChainText, RefusalsNameTheCause) {
  const Cases cases{
      {"blurr=2", "did you mean 'blur'?"},
      {"colour=range=full", "did you mean 'color'?"},
      {"resize=64x48:metod=lanczos", "did you mean 'method'?"},
      {"resize=64x48:lancos", "did you mean 'lanczos'?"},
      {"blur=1,5", "write decimals as 1.5"},
      {"blur='1,5'", "decimals take a point"},
      {"blur 2", "'=' goes between a filter and its values"},
      {"blur=", "a value is missing"},
      {"blur=1:2", "one value too many"},
      {"blur=1:sigma=2", "given twice"},
      {"blur=2 sharpen=1", "no parameter"},
      {"blur='2", "never closed"},
      {"blur=nan", "not a number from 0 to 200"},
      {"blur=2px", "not a number"},
      {"blur=200.1", "not a number from 0 to 200"},
      {"sharpen=sigma=2:1", "needs a name"},
      {"fps=0", "not a rate"},
      {"fps=30/0", "not a rate"},
      {"fps=1001", "not a rate from 1/3600 to 1000"},
      {"fade=in=1:02", "needs a name"},
      {"resize", "needs its size"},
      {"resize=x", "not a size"},
      {"resize=-1x720", "not a size"},
      {"resize=0x720", "1 to 16384"},
      {"resize=16385x2", "1 to 16384"},
      {"resize=99999999999999999999x2", "1 to 16384"},
      {"\x1b[2J", "'\\x1b[2J'"},
  };
  for (const auto& refused : cases) {
    EXPECT_THAT(usage_error_of([&] { parse_chain(refused.first); }), HasSubstr(refused.second));
  }
}

TEST(ChainText, AUrlWithoutQuotesIsRefusedAndNotRepeated) {
  EXPECT_EQ(usage_error_of([] { parse_chain("overlay=rtsp://me:secret@camera/1,nonsense"); }),
            "a URL needs quotes, as in overlay='rtsp://host/cam'");
}

TEST(ChainText, HoldsAtMost256Filters) {
  std::string text;
  for (int i = 0; i < 256; ++i) text += "blur=1,";
  EXPECT_EQ(parse_chain(text).size(), 256);
  EXPECT_THAT(usage_error_of([&] { parse_chain(text + "blur=1"); }), HasSubstr("at most 256 filters"));
}

TEST(ChainText, EveryFiltersExampleUsesThatFilter) {
  for (const FilterDescriptor& filter : catalog())
    EXPECT_EQ(parse_chain(filter.example).at(0).filter, &filter);
}

}  // namespace
}  // namespace reelay

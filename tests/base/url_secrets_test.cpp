#include "base/url_secrets.hpp"

#include <gtest/gtest.h>

#include "base/text.hpp"

namespace reelay {
namespace {

TEST(UrlSecrets, EachKindIsMaskedOnceAndForAll) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"rtsp://admin:secret@host:554/cam", "rtsp://***@host:554/cam"},
      {"https://token@host/a.mp4", "https://***@host/a.mp4"},
      {"rtsp://admin:p@ss/w0rd@host/cam", "rtsp://***@host/cam"},
      {"rtsp://admin:two words@[::1]:554/cam", "rtsp://***@[::1]:554/cam"},
      {"rtsp://admin:what?#@host/cam", "rtsp://***"},
      {"rtsp://host/user=admin_password=secret_channel=1/a.sdp", "rtsp://host/***"},
      {"RTMPS://host/live/key/more?x=1", "RTMPS://host/live/***"},
      {"rtmp://host:1935/live/k@y", "rtmp://***"},
      {"http://proxy/rtsp://u:p@host/cam", "http://proxy/***"},
      {"rtmp://host/key", "rtmp://host/***"},
      {"srt://host:9000?streamid=#!::u=me&passphrase=secret", "srt://host:9000?***"},
      {"srt://host:9000?passphrase=se@cret", "srt://***"},
      {"https://u:p@host/a.m3u8?token=secret", "https://***@host/a.m3u8?***"},
  };
  for (const auto& [url, masked] : cases) {
    EXPECT_EQ(masked_url(url), masked);
    EXPECT_EQ(masked_url(masked), masked);
    EXPECT_TRUE(lacks_secrets(masked) && !lacks_secrets(url)) << url;
    EXPECT_EQ(printable("cannot open " + masked + ": ask me@home"),
              "cannot open " + masked + ": ask me@home");
    EXPECT_EQ(printable("blur,overlay='" + url + "':x=2"), "blur,overlay='" + masked + "':x=2");
    EXPECT_EQ(excerpt(url), "'" + masked + "'");
  }
}

TEST(UrlSecrets, OtherTextStays) {
  for (const std::string text : {"", "://", "a ://b", "'://'", "x://", "me:you@home/a?b", "udp://@:1234",
                                 "https://host/@me/a@2x.mp4", "file:///a=b/c?.mp4", "see rtmp://host/."}) {
    EXPECT_EQ(with_urls_masked(text), text);
  }
}

TEST(UrlSecrets, QuotesAndCutsInAPasswordShowNoneOfIt) {
  EXPECT_EQ(printable("overlay='rtsp://me:it''s, ''mine''@a/b',overlay='rtmp://c/d/e'"),
            "overlay='rtsp://***@a/b',overlay='rtmp://c/d/***'");
  EXPECT_EQ(excerpt("overlay='rtsp://me:" + std::string(80, 's') + "@host"), "'overlay='rtsp://***@host'");
}

TEST(UrlSecrets, AServerMayRepeatOneAlone) {
  EXPECT_EQ(without_secrets_of("rtmp://me:letmein@host/live/key-123?a=1", "1 error: no key-123 for letmein"),
            "1 error: no *** for ***");
}

}  // namespace
}  // namespace reelay

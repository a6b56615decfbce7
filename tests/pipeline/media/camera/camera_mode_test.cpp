#include "pipeline/media/request/camera_mode.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "base/error.hpp"

namespace reelay {
namespace {

std::string chosen_mode(std::initializer_list<const char*> offered, std::string_view asked) {
  std::vector<CameraMode> modes;
  for (const char* text : offered) {
    const CameraRequest mode = parse_camera_request(text);
    modes.push_back({mode.format, *mode.size, reduced(static_cast<int>(*mode.rate * 100), 100)});
  }
  return to_string(choose_camera_mode(modes, asked.empty() ? CameraRequest{} : parse_camera_request(asked)));
}

const auto usb2_webcam = {"640x480@30:yuyv",   "1280x720@10:yuyv",  "1920x1080@5:yuyv",  "640x480@30:mjpeg",
                          "1280x720@60:mjpeg", "1280x720@30:mjpeg", "1920x1080@30:mjpeg"};

TEST(CameraMode, TakesMjpegWhereRawIsTooSlow) {
  EXPECT_EQ(chosen_mode(usb2_webcam, ""), "1920x1080@30 MJPEG");
  EXPECT_EQ(chosen_mode(usb2_webcam, "1280x720"), "1280x720@30 MJPEG");
  EXPECT_EQ(chosen_mode(usb2_webcam, "1280x720@60"), "1280x720@60 MJPEG");
}

TEST(CameraMode, TakesRawWhereItIsAsFast) {
  EXPECT_EQ(chosen_mode(usb2_webcam, "640x480@30"), "640x480@30 YUYV");
}

TEST(CameraMode, KeepsWhatWasAskedForAndGivesWayOnTheRest) {
  EXPECT_EQ(chosen_mode(usb2_webcam, "@60"), "1280x720@60 MJPEG");
  EXPECT_EQ(chosen_mode(usb2_webcam, "1920x1080@60"), "1920x1080@30 MJPEG");
  EXPECT_EQ(chosen_mode(usb2_webcam, "3840x2160"), "1920x1080@30 MJPEG");
  EXPECT_EQ(chosen_mode(usb2_webcam, "1920x1080:yuyv"), "1920x1080@5 YUYV");
}

TEST(CameraMode, PrefersSmoothMotionToSizeByDefault) {
  EXPECT_EQ(chosen_mode({"1920x1080@5:yuyv", "640x480@30:yuyv"}, ""), "640x480@30 YUYV");
}

TEST(CameraMode, TakesBroadcastRatesForRoundOnes) {
  const CameraMode mode{camera_formats().data(), {1920, 1080}, {60000, 1001}};
  EXPECT_TRUE(satisfies(mode, parse_camera_request("1920x1080@60")));
  EXPECT_FALSE(satisfies(mode, parse_camera_request("1920x1080@50")));
  EXPECT_EQ(parse_camera_request(to_string(mode)), request_for(mode));
  EXPECT_EQ(parse_camera_request(to_string(request_for(mode))), request_for(mode));
}

TEST(CameraMode, RefusesWhatIsNoMode) {
  for (const char* text :
       {"", "big", "1920", "x720", "1280x720@", "1280x720@0", "1280x720@-5", "1280x720:png"})
    EXPECT_THROW(parse_camera_request(text), Error) << text;
}

}  // namespace
}  // namespace reelay

#include "tests/library/on_processor.hpp"

namespace reelay::test {
namespace {

Image image_of(const cv::Mat& mat) {
  Image image = dense_image(mat.data, {1, mat.rows, mat.cols, mat.channels()});
  image.strides.row = static_cast<std::ptrdiff_t>(mat.step[0]);
  return image;
}

TEST_P(Library, AnImageInBgrOrderIsFilteredAsAMatIs) {
  const char* chain = "adjust=saturation=1.5,resize=40x30,redact=0:0:9:9:red";
  const cv::Mat input = noise(CV_8UC3);
  const cv::Mat result(30, 40, CV_8UC3);
  Image from = image_of(input);
  Image to = image_of(result);
  from.order = to.order = Order::bgr;
  ImageFilter filter(chain, {{.run_on = GetParam()}});
  filter.apply(from, to);
  EXPECT_EQ(difference(result, make(chain).apply(input)), 0);
  EXPECT_EQ(result.at<cv::Vec3b>(0, 0), cv::Vec3b(0, 0, 255));

  to.order = Order::rgb;
  filter.apply(from, to);
  EXPECT_EQ(result.at<cv::Vec3b>(0, 0), cv::Vec3b(255, 0, 0));
}

TEST_P(Library, ABatchBecomesNormalisedPlanesOfFloats) {
  const cv::Mat three = noise(CV_8UC3, {20, 3 * 10});
  const ImageOptions options{{.run_on = GetParam()}, {}, 0, {0.1F, 0.2F, 0.3F}, {0.5F}};
  ImageFilter filter("flip", options);
  const Image input = dense_image(three.data, {3, 10, 20, 3});
  const ImageShape shape = filter.output_shape(input.shape);
  ASSERT_EQ(shape.element, Element::float32);
  std::vector<float> floats(shape.bytes() / sizeof(float));
  filter.apply(input, dense_image(floats.data(), shape, Layout::chw));
  for (int i = 0; i < std::ssize(floats); ++i) {
    const int channel = i / 200 % 3;
    const float code = three.at<cv::Vec3b>(i / 600 * 10 + i / 20 % 10, 19 - i % 20)[channel];
    ASSERT_EQ(floats[i], (code / 255 - options.mean[channel]) / 0.5F) << i;
  }
}

TEST_P(Library, AnImageMayHaveAnyStrides) {
  const cv::Mat input = noise(CV_8UC3, {20, 10});
  Image transposed = image_of(input);
  std::swap(transposed.shape.width, transposed.shape.height);
  std::swap(transposed.strides.row, transposed.strides.column);
  const cv::Mat result(20, 10, CV_8UC3);
  ImageFilter("blur=1", {{.run_on = GetParam()}}).apply(transposed, image_of(result));
  EXPECT_EQ(difference(result, make("blur=1").apply(input.t())), 0);
}

TEST_P(Library, AResizedPictureHasSquarePixels) {
  const cv::Mat white(90, 160, CV_8UC3, cv::Scalar::all(255));
  EXPECT_EQ(difference(make("resize=224x224,pad=300x300").apply(white),
                       cv::Mat(300, 300, CV_8UC3, white.at<cv::Vec3b>(0))),
            0);
  EXPECT_EQ(make("resize=64x64,resize=x32").apply(white).size(), cv::Size(32, 32));
}

TEST_P(Library, APresetsNameIsAChain) {
  EXPECT_EQ(make("web-720p").output_shape({{3840, 2160}}).size, cv::Size(1280, 720));
  EXPECT_THAT([&] { make("/absent/own.preset"); }, is_refused(Fault::usage, "own.preset"));
}

TEST_P(Library, ImagesAreChecked) {
  ImageFilter filter("resize=8x8", {{.run_on = GetParam()}});
  const cv::Mat memory = noise(CV_8UC3);
  const cv::Mat result = noise(CV_8UC3, {8, 8});
  const auto with_output = [&](const auto& change) {
    Image output = image_of(result);
    change(output);
    return [&, output] { filter.apply(image_of(memory), output); };
  };
  EXPECT_THAT(with_output([](Image& to) { to.shape.width = 7; }),
              is_refused(Fault::usage, "must be 1 of 8x8"));
  EXPECT_THAT(with_output([](Image& to) { to.strides.row = 3; }),
              is_refused(Fault::usage, "overlap each other"));
  EXPECT_THAT(with_output([&](Image& to) { to.data = memory.data; }), is_refused(Fault::usage, "overlap"));
  EXPECT_THAT(with_output([](Image& to) { to.on_device = true; }), is_refused(Fault::usage, "enqueue"));
  EXPECT_THAT([] { ImageFilter("", {{}, Element::uint8, 0, {0.5F}}); }, is_refused(Fault::usage, "float32"));
}

TEST_P(Library, WhatOpenCvThrowsIsAnErrorToo) {
  std::vector<int> no_picture;
  EXPECT_THROW(make("").apply(cv::_InputArray(cv::_InputArray::CUDA_GPU_MAT, &no_picture)), Error);
}

}  // namespace
}  // namespace reelay::test

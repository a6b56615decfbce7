#include "ui/model/scopes.hpp"

#include <opencv2/imgproc.hpp>
#include <vector>

namespace reelay::ui {
namespace {

cv::Mat four_channel_mat(const Frame& frame) {
  return {frame.format.size.height, frame.format.size.width, CV_8UC4, frame.view.data[0],
          static_cast<std::size_t>(frame.view.pitch[0])};
}

void draw_waveform(const cv::Mat& rgb, const Frame& target) {
  const Size size = target.format.size;
  cv::Mat luma;
  cv::transform(rgb, luma, cv::Matx13f(0.2126F, 0.7152F, 0.0722F));
  cv::Mat_<float> hits(size.height, size.width, 0.0F);
  for (int y = 0; y < luma.rows; ++y)
    for (int x = 0; x < luma.cols; ++x) ++hits((255 - luma.at<uchar>(y, x)) * size.height / 256, x);
  // The root keeps a thin trace visible beside a flat area.
  cv::sqrt(hits * (12.0 / luma.rows), hits);
  std::vector<cv::Mat> channels(4);
  const cv::Scalar tint(110, 255, 210, 255);
  for (int i = 0; i < 4; ++i) hits.convertTo(channels[i], CV_8U, tint[i], 12);
  cv::merge(channels, four_channel_mat(target));
}

}  // namespace

Scopes measure_scopes(const Frame& frame, FramePool& pool) {
  constexpr int sampled_rows = 216;
  cv::Mat rgb;
  // Nearest, because averaging would pull the extremes in.
  cv::resize(four_channel_mat(frame), rgb, {Scopes::waveform_size.width, sampled_rows}, 0, 0,
             cv::INTER_NEAREST);
  cv::cvtColor(rgb, rgb,
               frame.format.pixels.packing == Packing::bgra ? cv::COLOR_BGRA2RGB : cv::COLOR_RGBA2RGB);

  Scopes scopes{.waveform = pool.take_frame({Scopes::waveform_size, PixelFormat::rgb(8, Packing::rgba)})};
  for (int channel = 0; channel < 3; ++channel) {
    cv::Mat counts;
    cv::calcHist(std::vector{rgb}, {channel}, cv::noArray(), counts, {256}, {0, 256});
    for (int code = 0; code < 256; ++code)
      scopes.histogram[channel][code] = counts.at<float>(code) / static_cast<float>(rgb.total());
  }
  draw_waveform(rgb, scopes.waveform);
  return scopes;
}

}  // namespace reelay::ui

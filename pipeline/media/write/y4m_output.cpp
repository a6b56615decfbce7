#include <fmt/core.h>

#include <cmath>
#include <vector>

#include "pipeline/media/libav/frame_notes.hpp"
#include "pipeline/media/tracks/side_writer.hpp"
#include "pipeline/media/write/captions.hpp"
#include "pipeline/media/write/frame_output.hpp"

namespace reelay {
namespace {

std::string y4m_layout(const FrameFormat& format) {
  const PixelFormat& pixels = format.pixels;
  if (pixels.model == Model::gray) return pixels.depth > 8 ? fmt::format("mono{}", pixels.depth) : "mono";
  const char* chroma = pixels.chroma_step.y == 2 ? "420" : pixels.chroma_step.x == 2 ? "422" : "444";
  if (pixels.depth > 8) return fmt::format("{}p{}", chroma, pixels.depth);
  if (pixels.chroma_step.y == 1) return fmt::format("{}{}", chroma, pixels.alpha ? "alpha" : "");
  if (format.color.siting_x == Siting::center) return "420jpeg";
  return format.color.siting_y == Siting::first ? "420paldv" : "420mpeg2";
}

std::string y4m_header(const FrameFormat& format, Ratio rate) {
  const char fields = format.fields == FieldOrder::progressive ? 'p'
                      : format.fields == FieldOrder::top_first ? 't'
                                                               : 'b';
  return fmt::format("YUV4MPEG2 W{} H{} F{}:{} I{} A{}:{} C{} XCOLORRANGE={}\n", format.size.width,
                     format.size.height, rate.num, rate.den, fields, format.pixel_aspect.num,
                     format.pixel_aspect.den, y4m_layout(format),
                     format.color.range == Range::full ? "FULL" : "LIMITED");
}

class Y4mOutput : public FrameOutput {
 public:
  Y4mOutput(const OutputJob& job, const Frame& first) : job_(job), origin_(first.time.seconds()) {
    if (job.side_tracks != nullptr)
      name_all_as_dropped(job.side_tracks->content(), job.container, job.options, job.notify);
    if (notes_of(first).side_data.contains(AV_FRAME_DATA_ICC_PROFILE))
      tell_dropped(job.notify, "the colour profile", job.container);
    const std::string header = y4m_header(first.format, job.frame_rate);
    job.file->write(std::as_bytes(std::span(header)));
  }

  double origin() const override { return origin_; }

  bool write(const Frame& frame, double seconds) override {
    if (std::abs(seconds * job_.frame_rate.value() - static_cast<double>(frames_++)) > 0.9 &&
        !std::exchange(told_of_rate_, true)) {
      job_.notify(fmt::format("y4m has one frame rate, so the uneven frame times become {:g} a second",
                              job_.frame_rate.value()));
    }
    if (!told_of_captions_) {
      captions_.collect(notes_of(frame).captions);
      told_of_captions_ = captions_.has_waiting_text();
      if (told_of_captions_) job_.notify("dropped the captions: y4m does not carry them");
      captions_.take_for_frame();
    }
    static constexpr std::string_view marker = "FRAME\n";
    pieces_.assign(1, std::as_bytes(std::span(marker)));
    for (int plane = 0; plane < plane_count(frame.format.pixels); ++plane) {
      const PlaneExtent extent = plane_extent(frame.format, plane);
      const std::ptrdiff_t pitch = frame.view.pitch[plane];
      const int rows_at_once = std::cmp_equal(pitch, extent.row_bytes) ? extent.rows : 1;
      for (int row = 0; row < extent.rows; row += rows_at_once) {
        pieces_.emplace_back(frame.view.data[plane] + row * pitch, extent.row_bytes * rows_at_once);
      }
    }
    job_.file->write(pieces_);
    job_.file->mark_playable();
    return true;
  }

  void finish(double /*end*/) override {}

 private:
  OutputJob job_;
  double origin_;
  std::int64_t frames_ = 0;
  bool told_of_rate_ = false;
  CaptionQueue captions_;
  bool told_of_captions_ = false;
  std::vector<std::span<const std::byte>> pieces_;
};

}  // namespace

std::unique_ptr<FrameOutput> open_y4m_output(const OutputJob& job, const Frame& first) {
  return std::make_unique<Y4mOutput>(job, first);
}

}  // namespace reelay

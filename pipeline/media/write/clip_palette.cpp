#include "pipeline/media/write/clip_palette.hpp"

extern "C" {
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/imgutils.h>
}

#include <fmt/core.h>

#include <vector>

namespace reelay {
namespace {

constexpr int bgra_bytes = 4;
constexpr const char* palette_work = "make the palette";

}  // namespace

/// One of FFmpeg's filters, with an input of BGRA pictures for each size.
class ClipPalette::Graph {
 public:
  Graph(const char* filter_name, const std::vector<Size>& sizes) {
    graph_->nb_threads = 1;
    AVFilterContext* filter = add_filter(filter_name, nullptr);
    for (const Size size : sizes) {
      const std::string options = fmt::format("video_size={}:pix_fmt=bgra:time_base=1/100", to_string(size));
      inputs_.push_back(add_filter("buffer", options.c_str()));
      succeed(avfilter_link(inputs_.back(), 0, filter, inputs_.size() - 1), palette_work);
    }
    output_ = add_filter("buffersink", nullptr);
    succeed(avfilter_link(filter, 0, output_, 0), palette_work);
    succeed(avfilter_graph_config(graph_.get(), nullptr), palette_work);
  }

  /// Null ends that input.
  void send(int input, const AvFrame& picture) {
    succeed(av_buffersrc_add_frame(inputs_[input], picture.get()), palette_work);
  }

  /// Runs the filter on what was sent. Null if that gives no further picture.
  AvFrame receive() {
    AvFrame picture = new_av_frame();
    const int result = av_buffersink_get_frame(output_, picture.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return nullptr;
    succeed(result, palette_work);
    return picture;
  }

 private:
  AVFilterContext* add_filter(const char* name, const char* options) {
    const AVFilter* kind = avfilter_get_by_name(name);
    if (kind == nullptr) throw Error(Fault::usage, fmt::format("this FFmpeg lacks the filter {}", name));
    AVFilterContext* filter = nullptr;
    succeed(avfilter_graph_create_filter(&filter, kind, name, options, nullptr, graph_.get()), palette_work);
    return filter;
  }

  std::unique_ptr<AVFilterGraph, FreedBy<avfilter_graph_free>> graph_{allocated(avfilter_graph_alloc())};
  // The graph owns these.
  std::vector<AVFilterContext*> inputs_;
  AVFilterContext* output_ = nullptr;
};

ClipPalette::ClipPalette(Size size)
    : size_(size), survey_(std::make_unique<Graph>("palettegen", std::vector{size})) {}

ClipPalette::~ClipPalette() = default;

void ClipPalette::add(const Frame& frame, std::int64_t time) {
  const int row_bytes = bgra_bytes * size_.width;
  AvPacket pixels = new_packet();
  succeed(av_new_packet(pixels.get(), row_bytes * size_.height), "allocate a picture");
  av_image_copy_plane(pixels->data, row_bytes, reinterpret_cast<const std::uint8_t*>(frame.view.data[0]),
                      static_cast<int>(frame.view.pitch[0]), row_bytes, size_.height);
  pixels->pts = time;
  survey_->send(0, as_picture(*pixels));
  survey_->receive();
  waiting_.push(std::move(pixels), /*spare_memory=*/true);
}

void ClipPalette::finish(const std::function<void(const AVFrame&)>& take) {
  survey_->send(0, nullptr);
  const AvFrame palette = survey_->receive();
  if (!palette) throw Error(Fault::runtime, fmt::format("cannot {}: FFmpeg gave none", palette_work));
  survey_.reset();

  Graph dither("paletteuse", {size_, {palette->width, palette->height}});
  palette->pts = 0;
  dither.send(1, palette);
  dither.send(1, nullptr);
  for (bool has_more = true; has_more;) {
    has_more = !waiting_.empty();
    dither.send(0, has_more ? as_picture(*waiting_.pop()) : nullptr);
    while (const AvFrame picture = dither.receive()) take(*picture);
  }
}

AvFrame ClipPalette::as_picture(const AVPacket& pixels) const {
  AvFrame picture = new_av_frame();
  picture->format = AV_PIX_FMT_BGRA;
  picture->width = size_.width;
  picture->height = size_.height;
  picture->buf[0] = allocated(av_buffer_ref(pixels.buf));
  picture->data[0] = pixels.data;
  picture->linesize[0] = bgra_bytes * size_.width;
  picture->pts = pixels.pts;
  return picture;
}

}  // namespace reelay

#include "pipeline/media/read/nvdec.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/libav/pixel_formats.hpp"

namespace reelay {
namespace {

/// AV_CUDA_USE_PRIMARY_CONTEXT, whose header needs the CUDA Toolkit.
constexpr int use_primary_context = 1;

bool has_cuda_hwaccel(const AVCodec& decoder) {
  for (int index = 0; const AVCodecHWConfig* config = avcodec_get_hw_config(&decoder, index); ++index) {
    if (config->device_type == AV_HWDEVICE_TYPE_CUDA) return true;
  }
  return false;
}

AVPixelFormat surface_format(const AVFrame& picture) {
  return reinterpret_cast<const AVHWFramesContext*>(picture.hw_frames_ctx->data)->sw_format;
}

/// FFmpeg fills a surface on a stream of its own, and waits for that stream only at the end of a download.
/// Downloading the top rows is therefore the way to wait without linking the CUDA driver.
void wait_for_surface(const AVFrame& picture) {
  constexpr int rows = 2;
  const AvFrame top(allocated(av_frame_clone(&picture)));
  top->height = rows;
  const AvFrame corner = new_av_frame();
  corner->format = surface_format(picture);
  corner->width = rows;
  corner->height = rows;
  succeed(av_frame_get_buffer(corner.get(), 0), "wait for NVDEC");
  succeed(av_hwframe_transfer_data(corner.get(), top.get(), 0), "wait for NVDEC");
}

}  // namespace

const AVCodec* find_nvdec_decoder(AVCodecID codec) {
  void* place = nullptr;
  while (const AVCodec* decoder = av_codec_iterate(&place)) {
    const bool is_wrapper = decoder->wrapper_name != nullptr;
    if (decoder->id == codec && av_codec_is_decoder(decoder) != 0 && !is_wrapper &&
        has_cuda_hwaccel(*decoder)) {
      return decoder;
    }
  }
  return nullptr;
}

bool nvdec_pays(const AVStream& stream, bool cores_are_busy) {
  const AVCodecParameters& video = *stream.codecpar;
  const Size size{video.width, video.height};
  // These standards define every pixel, so the choice cannot change the picture.
  const bool exact = video.codec_id == AV_CODEC_ID_H264 || video.codec_id == AV_CODEC_ID_HEVC ||
                     video.codec_id == AV_CODEC_ID_VP9;
  const bool on_every_gpu = video.format == AV_PIX_FMT_YUV420P || video.format == AV_PIX_FMT_YUVJ420P ||
                            (video.format == AV_PIX_FMT_YUV420P10 && video.codec_id != AV_CODEC_ID_H264);
  // At 1080p it keeps up with 16 cores and leaves them to the encoder. A short video would gain little.
  constexpr double least_seconds = 5;
  const bool is_short = stream.duration > 0 && to_seconds(stream.duration, stream.time_base) < least_seconds;
  return exact && on_every_gpu && nvdec_keeps(static_cast<AVPixelFormat>(video.format), size) &&
         size.area() >= Size{1920, 1080}.area() && (cores_are_busy || !is_short);
}

bool nvdec_keeps(AVPixelFormat format, Size size) {
  // Its other surfaces have 16 bits whatever the depth, it makes 4:2:0 of all that JPEG holds, and its
  // pictures of odd sizes differ from the standard's.
  return (format == AV_PIX_FMT_YUV420P || format == AV_PIX_FMT_YUVJ420P || format == AV_PIX_FMT_YUV420P10 ||
          format == AV_PIX_FMT_YUV444P) &&
         size.width % 2 == 0 && size.height % 2 == 0;
}

AvBuffer open_cuda_device(int device, std::string& why_not) {
  listen_to_libav();
  AVBufferRef* handle = nullptr;
  const int result = av_hwdevice_ctx_create(&handle, AV_HWDEVICE_TYPE_CUDA, std::to_string(device).c_str(),
                                            nullptr, use_primary_context);
  if (result < 0) why_not = cause_of(result);
  return AvBuffer(handle);
}

void expose_surface(AVFrame& picture) {
  wait_for_surface(picture);
  picture.format = surface_format(picture);
}

Frame take_from_nvdec(const AVFrame& picture, const FrameFormat& format, Backend& backend) {
  const Frame surface{.format = format, .view = view_of(picture, format.pixels), .memory = Memory::device};
  return backend.copy(surface, backend.device_pool());
}

}  // namespace reelay

#include "pipeline/media/read/nvdec.hpp"

// FFmpeg's header needs nothing else of the CUDA Toolkit.
#define CUDA_VERSION 12000
using CUcontext = struct CUctx_st*;
using CUstream = struct CUstream_st*;
extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}
#undef CUDA_VERSION

#include <atomic>
#include <utility>
#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/libav/pixel_formats.hpp"

namespace reelay {
namespace {

/// FFmpeg sets three aside for its callers unasked.
constexpr int surfaces_to_lend = 3 + extra_surfaces;

/// It belongs to FFmpeg's handle, which lasts for as long as any of its pictures.
struct DecoderOnDevice {
  std::unique_ptr<FillStream> stream;
  std::atomic<int> lent = 0;
};

bool has_cuda_hwaccel(const AVCodec& decoder) {
  for (int index = 0; const AVCodecHWConfig* config = avcodec_get_hw_config(&decoder, index); ++index) {
    if (config->device_type == AV_HWDEVICE_TYPE_CUDA) return true;
  }
  return false;
}

const AVHWFramesContext& surfaces_of(const AVFrame& picture) {
  return *reinterpret_cast<const AVHWFramesContext*>(picture.hw_frames_ctx->data);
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

AvBuffer open_cuda_device(Backend& backend, std::string& why_not) {
  listen_to_libav();
  auto own = std::make_unique<DecoderOnDevice>(backend.make_fill_stream());
  AVBufferRef* handle = nullptr;
  const int result = av_hwdevice_ctx_create(&handle, AV_HWDEVICE_TYPE_CUDA,
                                            std::to_string(backend.cuda_device().value()).c_str(), nullptr,
                                            AV_CUDA_USE_PRIMARY_CONTEXT);
  if (result < 0) {
    why_not = cause_of(result);
    return nullptr;
  }
  auto& device = *reinterpret_cast<AVHWDeviceContext*>(handle->data);
  static_cast<AVCUDADeviceContext*>(device.hwctx)->stream = static_cast<CUstream>(own->stream->handle());
  device.user_opaque = own.release();
  device.free = [](AVHWDeviceContext* ended) { delete static_cast<DecoderOnDevice*>(ended->user_opaque); };
  return AvBuffer(handle);
}

void expose_surface(AVFrame& picture) { picture.format = surfaces_of(picture).sw_format; }

Frame take_from_nvdec(AvFrame picture, const FrameFormat& format, Backend& backend) {
  auto& decoder = *static_cast<DecoderOnDevice*>(surfaces_of(*picture).device_ctx->user_opaque);
  Frame frame{.format = format,
              .view = view_of(*picture, format.pixels),
              .memory = Memory::device,
              .filled = decoder.stream->fence()};
  if (decoder.lent >= surfaces_to_lend) return backend.copy(frame, backend.device_pool());
  ++decoder.lent;
  frame.owner = std::shared_ptr<AVFrame>(picture.release(), [&decoder](AVFrame* surface) {
    const AvBuffer keeps_decoder(std::exchange(surface->hw_frames_ctx, nullptr));
    av_frame_free(&surface);
    --decoder.lent;
  });
  return frame;
}

}  // namespace reelay

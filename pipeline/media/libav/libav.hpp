#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "base/error.hpp"
#include "filters/core/picture/geometry.hpp"

namespace reelay {

/// Most of FFmpeg's destructors take the pointer's address.
template <auto Free>
struct FreedBy {
  template <class Object>
  void operator()(Object* object) const {
    Free(&object);
  }
};

void free_io_context(AVIOContext** context);
void free_scaler(SwsContext** scaler);

using AvBuffer = std::unique_ptr<AVBufferRef, FreedBy<av_buffer_unref>>;
using AvCodec = std::unique_ptr<AVCodecContext, FreedBy<avcodec_free_context>>;
using AvFrame = std::unique_ptr<AVFrame, FreedBy<av_frame_free>>;
using AvIo = std::unique_ptr<AVIOContext, FreedBy<free_io_context>>;
using AvPacket = std::unique_ptr<AVPacket, FreedBy<av_packet_free>>;
using AvParameters = std::unique_ptr<AVCodecParameters, FreedBy<avcodec_parameters_free>>;
using AvScaler = std::unique_ptr<SwsContext, FreedBy<free_scaler>>;

/// Throws for the null pointer of a failed allocation.
template <class Object>
Object* allocated(Object* object) {
  if (object == nullptr) throw Error(Fault::runtime, "out of memory");
  return object;
}

/// For calls that only fail when the machine does. Throws a runtime error: "cannot ACTION: CAUSE".
int succeed(int result, const char* action);
std::string error_text(int code);

inline AvFrame new_av_frame() { return AvFrame(allocated(av_frame_alloc())); }
inline AvPacket new_packet() { return AvPacket(allocated(av_packet_alloc())); }
AvParameters copy_of(const AVCodecParameters& parameters);
/// Not yet open.
AvCodec new_decoder(const AVCodec& codec, const AVCodecParameters& parameters, AVRational time_base);

bool is_pcm(AVCodecID codec);
/// A block of samples in the format of a sound encoder.
AvFrame new_silence(const AVCodecContext& encoder, int samples);

using ReadCallback = int (*)(void* opaque, std::uint8_t* bytes, int count);
using SeekCallback = std::int64_t (*)(void* opaque, std::int64_t offset, int whence);
/// For writing if `read` is null; the caller then sets `write_packet`. Without `seek` it is a stream.
AvIo new_io(void* opaque, ReadCallback read, SeekCallback seek);

using Tags = std::map<std::string, std::string>;
Tags tags_of(const AVDictionary* dictionary);
/// Empty if there is none.
std::string tag_value(const AVDictionary* dictionary, const char* key);
void add_tags(AVDictionary** dictionary, const Tags& tags);

inline AVRational to_av(Ratio ratio) { return {ratio.num, ratio.den}; }
inline Ratio to_ratio(AVRational ratio) { return {ratio.num, ratio.den}; }
inline bool is_positive(AVRational ratio) { return ratio.num > 0 && ratio.den > 0; }
inline double to_seconds(std::int64_t ticks, AVRational tick) {
  return static_cast<double>(ticks) * av_q2d(tick);
}
std::int64_t to_ticks(double seconds, AVRational tick);

}  // namespace reelay

#include "pipeline/media/libav/libav.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace reelay {

void free_io_context(AVIOContext** context) {
  av_freep(&(*context)->buffer);
  avio_context_free(context);
}

void free_scaler(SwsContext** scaler) { sws_freeContext(*scaler); }

int succeed(int result, const char* action) {
  if (result < 0) throw Error(Fault::runtime, fmt::format("cannot {}: {}", action, error_text(result)));
  return result;
}

std::string error_text(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

AvParameters copy_of(const AVCodecParameters& parameters) {
  AvParameters copy(allocated(avcodec_parameters_alloc()));
  succeed(avcodec_parameters_copy(copy.get(), &parameters), "copy a track's parameters");
  return copy;
}

AvCodec new_decoder(const AVCodec& codec, const AVCodecParameters& parameters, AVRational time_base) {
  AvCodec decoder(allocated(avcodec_alloc_context3(&codec)));
  succeed(avcodec_parameters_to_context(decoder.get(), &parameters), "set up a decoder");
  decoder->pkt_timebase = time_base;
  return decoder;
}

bool is_pcm(AVCodecID codec) { return std::string_view(avcodec_get_name(codec)).starts_with("pcm_"); }

AvFrame new_silence(const AVCodecContext& encoder, int samples) {
  AvFrame block = new_av_frame();
  block->format = encoder.sample_fmt;
  block->sample_rate = encoder.sample_rate;
  block->nb_samples = samples;
  succeed(av_channel_layout_copy(&block->ch_layout, &encoder.ch_layout), "allocate sound");
  succeed(av_frame_get_buffer(block.get(), 0), "allocate sound");
  av_samples_set_silence(block->extended_data, 0, samples, encoder.ch_layout.nb_channels, encoder.sample_fmt);
  return block;
}

AvIo new_io(void* opaque, ReadCallback read, SeekCallback seek) {
  constexpr int buffer_bytes = 64 * 1024;
  auto* buffer = static_cast<unsigned char*>(allocated(av_malloc(buffer_bytes)));
  AVIOContext* io =
      avio_alloc_context(buffer, buffer_bytes, read == nullptr ? 1 : 0, opaque, read, nullptr, seek);
  if (io == nullptr) av_free(buffer);
  return AvIo(allocated(io));
}

Tags tags_of(const AVDictionary* dictionary) {
  Tags tags;
  const AVDictionaryEntry* entry = nullptr;
  while ((entry = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr) {
    tags.emplace(entry->key, entry->value);
  }
  return tags;
}

std::string tag_value(const AVDictionary* dictionary, const char* key) {
  const AVDictionaryEntry* entry = av_dict_get(dictionary, key, nullptr, 0);
  return entry != nullptr ? entry->value : "";
}

void add_tags(AVDictionary** dictionary, const Tags& tags) {
  for (const auto& [key, value] : tags) {
    succeed(av_dict_set(dictionary, key.c_str(), value.c_str(), 0), "store a tag");
  }
}

std::int64_t to_ticks(double seconds, AVRational tick) {
  constexpr double limit = 1e18;  // Leaves room for sums.
  return std::llround(std::clamp(seconds / av_q2d(tick), -limit, limit));
}

}  // namespace reelay

#include "pipeline/media/mux/carrier.hpp"

#include <span>

namespace reelay {

AvOutput container_like(const AVFormatContext& model, const char* url) {
  AVFormatContext* context = nullptr;
  succeed(avformat_alloc_output_context2(&context, model.oformat, nullptr, url), "set up the output");
  AvOutput output(context, avformat_free_context);
  add_tags(&context->metadata, tags_of(model.metadata));
  for (const AVStream* given : std::span(model.streams, model.nb_streams)) {
    AVStream& stream = *allocated(avformat_new_stream(context, nullptr));
    succeed(avcodec_parameters_copy(stream.codecpar, given->codecpar), "set up the output");
    stream.time_base = given->time_base;
    stream.avg_frame_rate = given->avg_frame_rate;
    stream.sample_aspect_ratio = given->sample_aspect_ratio;
    add_tags(&stream.metadata, tags_of(given->metadata));
  }
  // How far MPEG-TS's clock runs behind its frames, in microseconds: a decoder needs some time.
  context->max_delay = 100'000;
  return output;
}

}  // namespace reelay

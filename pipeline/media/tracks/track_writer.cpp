#include "pipeline/media/tracks/track_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace reelay {
namespace {

/// Some languages have two codes, and FFmpeg's table for MOV knows only one of them.
std::string quicktime_language(const std::string& code) {
  const Tags known{{"deu", "ger"}, {"fre", "fra"}, {"nld", "dut"}, {"zho", "chi"}, {"ell", "gre"},
                   {"isl", "ice"}, {"sqi", "alb"}, {"cze", "ces"}, {"rum", "ron"}, {"slo", "slk"}};
  return known.contains(code) ? known.at(code) : code;
}

}  // namespace

AVStream& TrackJob::add_stream(AVRational time_base) const {
  AVStream& stream = muxer.add_stream();
  stream.time_base = time_base;
  stream.disposition = track.disposition;
  Tags tags = track.tags;
  if (muxer.kind().name() == "mov" && tags.contains("language"))
    tags["language"] = quicktime_language(tags["language"]);
  add_tags(&stream.metadata, tags);
  return stream;
}

AVStream& TrackJob::add_copied_stream() const {
  AVStream& stream = add_stream(track.time_base);
  succeed(avcodec_parameters_copy(stream.codecpar, track.parameters.get()), "copy a track");
  stream.codecpar->codec_tag = 0;
  return stream;
}

void tell_dropped(const Notify& notify, const std::string& what, const ContainerKind& container) {
  notify(fmt::format("dropped {}: {} cannot hold it", what, container.name()));
}

bool fit_subtitle(AVPacket& packet, AVRational time_base, const OutputSpan& span) {
  if (packet.pts == AV_NOPTS_VALUE) return false;
  const std::int64_t origin = to_ticks(span.origin, time_base);
  const std::int64_t start = std::max(packet.pts, origin);
  const std::int64_t end = std::min(packet.pts + packet.duration, to_ticks(span.end, time_base));
  if (packet.duration > 0 ? end <= start : end < start) return false;
  packet.pts = start - origin;
  packet.duration = end - start;
  return true;
}

}  // namespace reelay

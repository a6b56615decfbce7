#include "pipeline/media/job/read_cues.hpp"

extern "C" {
#include <libavutil/avstring.h>
}
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/handle.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "pipeline/media/read/packet_router.hpp"

namespace reelay {
namespace {

constexpr std::size_t max_subtitle_bytes = std::size_t{64} << 20;
constexpr const char* name_the_encoding = "name its encoding, as in encoding=windows-1252";

bool is_utf8(const std::string& encoding) {
  return lower_case(encoding) == "utf-8" || lower_case(encoding) == "utf8";
}

/// Turns one track's packets into cues.
class CueDecoder {
 public:
  /// `origin` is the container's time at which the frames' clock is 0.
  CueDecoder(const AVStream& stream, double origin, const std::string& encoding = "UTF-8") : origin_(origin) {
    const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
    if (codec != nullptr) decoder_ = new_decoder(*codec, *stream.codecpar, stream.time_base);
    if (codec != nullptr && !is_utf8(encoding)) decoder_->sub_charenc = av_strdup(encoding.c_str());
    if (codec == nullptr || avcodec_open2(decoder_.get(), codec, nullptr) < 0) {
      throw Error(Fault::input,
                  fmt::format("there is no decoder for {} in {}", avcodec_get_name(stream.codecpar->codec_id),
                              printable(encoding)));
    }
    cues.header.assign(decoder_->subtitle_header, decoder_->subtitle_header + decoder_->subtitle_header_size);
    cues.is_styled = codec->id == AV_CODEC_ID_ASS;
  }

  void decode(AVPacket& packet) {
    AVSubtitle subtitle{};
    const Handle<AVSubtitle*, avsubtitle_free> release(&subtitle);
    int decoded = 0;
    listen_to_libav();
    if (const int result = avcodec_decode_subtitle2(decoder_.get(), &subtitle, &decoded, &packet);
        result < 0) {
      if (cause_of(result).starts_with("Invalid UTF-8"))
        throw Error(Fault::input, fmt::format("it is not UTF-8; {}", name_the_encoding));
      return;
    }
    if (decoded == 0 || subtitle.pts == AV_NOPTS_VALUE) return;
    const double time = to_seconds(subtitle.pts, {1, AV_TIME_BASE}) - origin_;
    const TimeSpan span{time + subtitle.start_display_time / 1000.0,
                        time + subtitle.end_display_time / 1000.0};
    // A picture stays until the next packet, which may be empty.
    for (; replaced_ < cues.images.size(); ++replaced_) {
      double& end = cues.images[replaced_].span.to;
      end = std::min(end, span.from);
    }
    for (const AVSubtitleRect* part : std::span(subtitle.rects, subtitle.num_rects)) {
      if (part->type == SUBTITLE_ASS) cues.texts.push_back({span, part->ass});
      if (part->type == SUBTITLE_BITMAP && part->w > 0 && part->h > 0)
        add_image(*part, {span.from, span.to > span.from ? span.to : INFINITY});
    }
  }

  Cues cues;

 private:
  void add_image(const AVSubtitleRect& part, TimeSpan span) {
    Sprite sprite{{part.w, part.h}};
    for (const std::uint8_t* row = part.data[0]; std::ssize(sprite.indexes) < sprite.size.area();
         row += part.linesize[0])
      sprite.indexes.insert(sprite.indexes.end(), row, row + part.w);
    std::copy_n(reinterpret_cast<const std::uint32_t*>(part.data[1]), std::clamp(part.nb_colors, 0, 256),
                sprite.palette.begin());
    cues.images.push_back({span, {decoder_->width, decoder_->height}, {part.x, part.y}, std::move(sprite)});
  }

  AvCodec decoder_;
  double origin_;
  std::size_t replaced_ = 0;
};

AvIo io_over(std::string_view& rest) {
  constexpr int buffer_bytes = 4096;
  const auto read = [](void* opaque, std::uint8_t* to, int room) {
    auto& text = *static_cast<std::string_view*>(opaque);
    const std::size_t count = text.copy(reinterpret_cast<char*>(to), room);
    text.remove_prefix(count);
    return count == 0 ? AVERROR_EOF : static_cast<int>(count);
  };
  return AvIo(allocated(avio_alloc_context(static_cast<std::uint8_t*>(allocated(av_malloc(buffer_bytes))),
                                           buffer_bytes, 0, &rest, read, nullptr, nullptr)));
}

/// FFmpeg 5 ends a WebVTT file at the first block that is no cue, and knows few of HTML's entities.
std::string only_webvtt_cues(std::string text) {
  for (const auto& [from, to] : {std::pair{"\r\n", "\n"}, {"\r", "\n"}, {"&quot;", "\""}, {"&#39;", "'"}})
    text = Handle<char*, av_free>(allocated(av_strireplace(text.c_str(), from, to))).get();
  std::string cues = "WEBVTT\n\n";
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view block = rest.substr(0, rest.find("\n\n"));
    rest.remove_prefix(std::min(block.size() + 2, rest.size()));
    if (const std::size_t arrow = block.find("-->"); arrow != std::string_view::npos)
      cues.append(block.substr(block.rfind('\n', arrow) + 1)).append("\n\n");
  }
  return cues;
}

Cues cues_in_file(const CueRequest& request) {
  std::string bytes = read_small_file(request.file, max_subtitle_bytes);
  if (trimmed(bytes).empty()) return {};
  if (!is_utf8(request.encoding)) {
    bytes = converted_to_utf8(std::move(bytes), request.encoding.c_str());
  } else if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    // FFmpeg reads this mark too, but version 5 then spoils a line whose first letter is not ASCII.
    bytes = converted_to_utf8(std::move(bytes), "UTF-16");
  }
  if (bytes.starts_with("WEBVTT") || bytes.starts_with("\uFEFFWEBVTT"))
    bytes = only_webvtt_cues(std::move(bytes));
  std::string_view rest = bytes;
  const AvIo io = io_over(rest);
  AVFormatContext* opened = allocated(avformat_alloc_context());
  opened->pb = io.get();
  opened->format_whitelist = av_strdup("srt,webvtt,ass");
  listen_to_libav();
  if (avformat_open_input(&opened, "", nullptr, nullptr) < 0)
    throw Error(Fault::input, fmt::format("it is not SubRip, WebVTT or ASS in {}; if it is in another, {}",
                                          printable(request.encoding),
                                          is_utf8(request.encoding) ? name_the_encoding : "name that"));
  const std::unique_ptr<AVFormatContext, FreedBy<avformat_close_input>> file(opened);
  CueDecoder decoder(*file->streams[0], 0);
  for (AvPacket packet = new_packet(); av_read_frame(file.get(), packet.get()) >= 0; packet = new_packet())
    decoder.decode(*packet);
  return std::move(decoder.cues);
}

bool holds_subtitles(const AVStream* stream) { return stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE; }

[[noreturn]] void refuse_subtitle_track(std::span<AVStream* const> streams) {
  std::string tracks;
  for (const AVStream* stream : streams) {
    if (holds_subtitles(stream)) tracks += (tracks.empty() ? "" : ", ") + track_name(*stream);
  }
  throw Error(Fault::usage, tracks.empty() ? "it has no subtitles" : "its subtitles are " + tracks);
}

Cues cues_in_track(const InputName& input, const CueRequest& request, const std::stop_token& stop) {
  const int track = request.track;
  if (std::error_code missing;
      !input.is(InputName::Kind::file) || std::filesystem::is_other(input.path(), missing))
    throw Error(Fault::usage, "a track is read before the picture, so the input must be a file");
  FramePool pool;
  Demuxer demuxer(input, {}, pool, stop);
  const std::span<AVStream* const> streams = demuxer.container().streams();
  if (track >= std::ssize(streams) || !holds_subtitles(streams[track])) refuse_subtitle_track(streams);
  CueDecoder decoder(*streams[track], find_origin(demuxer), request.encoding);
  for (AVStream* stream : streams) {
    const AVCodecParameters& about = *stream->codecpar;
    if (about.codec_type == AVMEDIA_TYPE_ATTACHMENT && decoder.cues.is_styled)
      decoder.cues.fonts.emplace_back(about.extradata, about.extradata + about.extradata_size);
    stream->discard = stream->index == track ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
  }
  while (const AvPacket packet = demuxer.read(stop)) {
    if (packet->stream_index == track) decoder.decode(*packet);
  }
  return std::move(decoder.cues);
}

}  // namespace

Cues read_cues(const CueRequest& request, const InputName& input, const std::stop_token& stop) {
  try {
    return request.file.empty() ? cues_in_track(input, request, stop) : cues_in_file(request);
  } catch (const Error& error) {
    const std::string what = request.file.empty()
                                 ? fmt::format("track {} of {}", request.track, input.label())
                                 : printable(request.file);
    throw Error(error.fault(), fmt::format("subtitles: cannot use {}: {}", what, error.what()));
  }
}

}  // namespace reelay

#include "pipeline/media/mux/join_fragments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/libav/libav_versions.hpp"

namespace reelay {
namespace {

/// Reads back the packets of a file as they are stored.
class FragmentReader {
 public:
  explicit FragmentReader(const OutputFile& file)
      : file_(file), size_(file.size()), io_(new_io(this, read, seek)) {
    AVFormatContext* context = allocated(avformat_alloc_context());
    context->pb = io_.get();
    context->flags |= AVFMT_FLAG_NOPARSE | AVFMT_FLAG_NOFILLIN;
    listen_to_libav();
    succeed(avformat_open_input(&context, "", av_find_input_format("mov"), nullptr), "read it back");
    context_.reset(context);
  }
  FragmentReader(const FragmentReader&) = delete;
  FragmentReader& operator=(const FragmentReader&) = delete;

  std::span<AVStream* const> streams() const { return {context_->streams, context_->nb_streams}; }

  /// Null at the end.
  AvPacket next() {
    AvPacket packet = new_packet();
    const int result = av_read_frame(context_.get(), packet.get());
    succeed(has_failed_ ? AVERROR(EIO) : result == AVERROR_EOF ? 0 : result, "read it back");
    return result == AVERROR_EOF ? nullptr : std::move(packet);
  }

 private:
  static int read(void* opaque, std::uint8_t* bytes, int count) {
    auto& self = *static_cast<FragmentReader*>(opaque);
    try {
      const auto got = static_cast<int>(
          self.file_.read_at(self.position_, std::as_writable_bytes(std::span(bytes, count))));
      self.position_ += got;
      return got > 0 ? got : AVERROR_EOF;
    } catch (const Error&) {
      self.has_failed_ = true;
      return AVERROR(EIO);
    }
  }

  static std::int64_t seek(void* opaque, std::int64_t position, int whence) {
    auto& self = *static_cast<FragmentReader*>(opaque);
    if (whence == AVSEEK_SIZE) return self.size_;
    return whence == SEEK_SET ? self.position_ = position : AVERROR(EINVAL);
  }

  const OutputFile& file_;
  std::int64_t size_;
  std::int64_t position_ = 0;
  bool has_failed_ = false;  ///< FFmpeg may take a failed read for the end.
  AvIo io_;
  std::unique_ptr<AVFormatContext, FreedBy<avformat_close_input>> context_;
};

/// As the stream was `given` to the first muxer, but for the codec's header, which goes with the `stored`
/// packets.
void describe_stream(AVStream& stream, const AVStream& given, const AVStream& stored) {
  const AvParameters parameters = copy_of(*given.codecpar);
  const AvParameters header = copy_of(*stored.codecpar);
  if (header->extradata_size > 0) {
    std::swap(parameters->extradata, header->extradata);
    std::swap(parameters->extradata_size, header->extradata_size);
  }
  succeed(avcodec_parameters_copy(stream.codecpar, parameters.get()), "copy a track");
  stream.time_base = given.time_base;
  stream.avg_frame_rate = given.avg_frame_rate;
  stream.sample_aspect_ratio = given.sample_aspect_ratio;
  stream.disposition = given.disposition;
  add_tags(&stream.metadata, tags_of(given.metadata));
  for (int number = 0; number < AV_PKT_DATA_NB; ++number) {
    const auto type = static_cast<AVPacketSideDataType>(number);
    const auto bytes = side_data(given, type);
    if (!bytes.empty() && side_data(stream, type).empty()) add_side_data(stream, type, bytes);
  }
}

void copy_packets(FragmentReader& reader, Muxer& fragmented, Muxer& whole) {
  struct Track {
    AvPacket waiting;  ///< For the next one, which tells its duration.
    std::int64_t shift = 0;
  };
  std::vector<Track> tracks(whole.context().nb_streams);
  const auto put = [&](int index, std::int64_t duration) {
    tracks[index].waiting->duration = duration;
    whole.write(*whole.context().streams[index], std::move(tracks[index].waiting),
                reader.streams()[index]->time_base);
  };
  while (AvPacket packet = reader.next()) {
    const int index = packet->stream_index;
    // The tracks of the timecode and the chapters come last, and are made anew.
    if (std::cmp_greater_equal(index, tracks.size())) continue;
    if (reader.streams()[index]->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE) continue;
    Track& track = tracks[index];
    // The fragments do not tell where a track begins that came after their header.
    if (!track.waiting) track.shift = fragmented.times(index).first - packet->dts;
    packet->dts += track.shift;
    packet->pts += track.shift;
    if (track.waiting) put(index, packet->dts - track.waiting->dts);
    track.waiting = std::move(packet);
  }
  for (int index = 0; std::cmp_less(index, tracks.size()); ++index) {
    if (tracks[index].waiting) put(index, fragmented.times(index).last_duration);
  }
  for (AvPacket& packet : fragmented.take_subtitles()) {
    const int index = packet->stream_index;
    whole.write(*whole.context().streams[index], std::move(packet),
                fragmented.context().streams[index]->time_base);
  }
}

void write_whole(Muxer& fragmented, const OutputFile& file, OutputFile& next) {
  AVFormatContext& given = fragmented.context();
  FragmentReader reader(file);
  if (reader.streams().size() < given.nb_streams) throw Error(Fault::runtime, "a track cannot be read back");
  Muxer whole(fragmented.kind(), next);
  AVFormatContext& context = whole.context();
  for (unsigned index = 0; index < given.nb_streams; ++index)
    describe_stream(whole.add_stream(), *given.streams[index], *reader.streams()[index]);
  add_tags(&context.metadata, tags_of(given.metadata));
  if (fragmented.uses_free_tags()) whole.use_free_tags();
  context.strict_std_compliance = given.strict_std_compliance;
  std::swap(context.chapters, given.chapters);
  std::swap(context.nb_chapters, given.nb_chapters);
  whole.begin();
  copy_packets(reader, fragmented, whole);
  whole.finish();
  for (unsigned index = 0; index < given.nb_streams; ++index) {
    if (context.streams[index]->nb_frames < given.streams[index]->nb_frames)
      throw Error(Fault::runtime, "not all of it can be read back");
  }
}

}  // namespace

void join_fragments(Muxer& fragmented, OutputFile& file, const Notify& notify) {
  try {
    file.rewrite([&](OutputFile& next) { write_whole(fragmented, file, next); });
  } catch (const Error& error) {
    notify(
        fmt::format("the recording is whole, but stays in fragments, in which some players cannot seek: {}",
                    error.what()));
  }
}

}  // namespace reelay

#pragma once

#include <memory>

#include "pipeline/media/mux/muxer.hpp"
#include "pipeline/media/tracks/side_tracks.hpp"

namespace reelay {

/// Seconds by which the times of unbroken sound may be off.
inline constexpr double sound_jitter = 0.015;
/// Seconds. Only a damaged time asks for more.
inline constexpr double longest_silence = 3600;

/// The part of the frames' clock that goes into the output, in seconds.
struct OutputSpan {
  double origin = 0;    ///< Becomes 0.
  double end = 0;       ///< May be infinite, and may come nearer while tracks are written.
  bool is_cut = false;  ///< The input goes back further than `origin`.
};

/// Takes one side track into a muxer.
class TrackWriter {
 public:
  virtual ~TrackWriter() = default;
  /// The packet is on the frames' clock. False if it is damaged.
  virtual bool write(AvPacket packet) = 0;
  /// All that comes before the output's start has been given to `write`.
  virtual void reach_origin() {}
  virtual void finish() {}
};

/// What a track writer works on. All of it must outlive the writer.
struct TrackJob {
  const SideTrack& track;
  const OutputSpan& span;
  Muxer& muxer;

  /// With the track's tags and disposition.
  AVStream& add_stream(AVRational time_base) const;
  /// With its parameters too.
  AVStream& add_copied_stream() const;
};

// Each adds a stream to the muxer, unless it throws.
std::unique_ptr<TrackWriter> copy_track(const TrackJob& job);  ///< Subtitles or an attachment.
std::unique_ptr<TrackWriter> convert_subtitles(const TrackJob& job, const AVCodec& encoder);

void tell_dropped(const Notify& notify, const std::string& what, const ContainerKind& container);

/// Moves a subtitle into the span, and shortens it to fit. False if it lies outside.
bool fit_subtitle(AVPacket& packet, AVRational time_base, const OutputSpan& span);

}  // namespace reelay

#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "pipeline/media/tracks/track_writer.hpp"

namespace reelay {

/// Takes everything but the video into a muxer: copies what it can hold, converts the rest, and names what is
/// lost.
class SideWriter {
 public:
  /// Adds streams, tags and chapters, so it comes after the video's stream and before the header.
  /// `first_frame` is that frame's time on the reader's clock.
  SideWriter(SideTracks& tracks, Muxer& muxer, AVStream& video, double first_frame, Ratio input_rate,
             const EncoderOptions& options, const Notify& notify);
  SideWriter(const SideWriter&) = delete;
  SideWriter& operator=(const SideWriter&) = delete;

  /// The time on the reader's clock that is 0 in the output.
  double origin() const { return span_.origin; }
  /// Adds a subtitle track for captions that the video cannot carry. False if the container holds no text.
  bool add_caption_track(const Notify& notify);
  /// For that track: a frame's captions, with its time in the output.
  void write_captions(std::span<const std::uint8_t> triplets, double seconds);
  /// Writes what has been read up to this time in the output.
  void write_until(double seconds);
  /// `video_end` is where the last frame ends in the output.
  void finish(double video_end);

 private:
  void add_track(const SideTrack& track, const EncoderOptions& options, const Notify& notify);
  void tell_if_subtitles_come_on(const Notify& notify);
  std::unique_ptr<TrackWriter> other_writer(const TrackJob& job, const Notify& notify) const;
  void add_chapters(const Notify& notify);
  void add_timecode(AVRational rate, Ratio input_rate, double first_frame, const Notify& notify);

  SideTracks& tracks_;
  Muxer& muxer_;
  OutputSpan span_;
  std::vector<std::unique_ptr<TrackWriter>> writers_;
  /// By a track's index. One that is dropped has none, and a pair that is joined shares one.
  std::map<int, std::vector<TrackWriter*>> takers_;
  SideTrack captions_;
  TrackWriter* caption_writer_ = nullptr;
  bool told_of_mono_pair_ = false;
  bool told_of_subtitles_ = false;
};

/// For an output that holds nothing but pictures.
void name_all_as_dropped(const SideContent& content, const ContainerKind& container,
                         const EncoderOptions& options, const Notify& notify);

}  // namespace reelay

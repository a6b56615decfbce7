#pragma once

#include <memory>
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
  /// Writes what has been read up to this time in the output.
  void write_until(double seconds);
  /// `video_end` is where the last frame ends in the output.
  void finish(double video_end);

 private:
  std::unique_ptr<TrackWriter> sound_writer(const TrackJob& job, const EncoderOptions& options,
                                            const Notify& notify) const;
  std::unique_ptr<TrackWriter> other_writer(const TrackJob& job, const Notify& notify) const;
  void add_chapters(const Notify& notify);
  void add_timecode(AVRational rate, Ratio input_rate, double first_frame, const Notify& notify);

  SideTracks& tracks_;
  Muxer& muxer_;
  OutputSpan span_;
  std::vector<std::unique_ptr<TrackWriter>> writers_;  ///< One for each track; null where it is dropped.
};

/// For an output that holds nothing but pictures.
void name_all_as_dropped(const SideContent& content, const ContainerKind& container,
                         const EncoderOptions& options, const Notify& notify);

}  // namespace reelay

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "filters/core/picture/slate.hpp"
#include "pipeline/media/libav/sound_shape.hpp"
#include "pipeline/media/tracks/track_choice.hpp"

namespace reelay {

/// A track of sound or subtitles, or an attached file.
struct SideTrack {
  int index = 0;     ///< Among the input's streams.
  std::string name;  ///< For messages: "sound track 2 (ac3, fra)".
  AvParameters parameters;
  AVRational time_base{};
  int disposition = 0;
  Tags tags;

  /// A broadcast's sound has no header that binds it, so any packet may bring other channels or another rate.
  bool describes_each_packet = false;
  /// The most channels and the highest rate, if it is known to change. `parameters` tell how it begins.
  std::optional<SoundShape> widest;
  bool changes_rate = false;

  bool is_sound() const { return parameters->codec_type == AVMEDIA_TYPE_AUDIO; }
  SoundShape widest_shape() const { return widest.value_or(SoundShape(*parameters)); }
};

/// Says that the picture is 3D, or of 360 degrees.
struct ViewTag {
  std::string name;  ///< For messages.
  AVPacketSideDataType type{};
  std::vector<std::uint8_t> bytes;
  bool fits_mp4 = true;
};

struct Chapter {
  double start = 0;
  double end = 0;
  Tags tags;
};

/// What an input holds besides its video. Times are seconds on the frames' clock.
struct SideContent {
  std::vector<SideTrack> tracks;
  std::vector<Chapter> chapters;
  Tags file_tags;
  Tags video_tags;
  std::vector<ViewTag> view_tags;
  double display_aspect = 1;  ///< Of the picture that they describe.
  std::string reel;
  std::string timecode;  ///< Of the frame at `video_start`, or empty.
  double video_start = 0;
  std::vector<std::string> left_out;  ///< Names of what no output can take, perhaps with the reason.
  double start = 0;                   ///< Of the part that is read.
  std::optional<double> duration;
};

/// `origin` is the container's time at which the frames' clock is 0.
SideContent survey_side_content(const AVFormatContext& input, const AVStream& video,
                                const Companions& companions, double origin);
/// Without a name.
Slate slate_of(const AVFormatContext& input, const AVStream& video, Ratio rate, double origin);
/// Unchanged if the text is no timecode at its rate.
Slate with_timecode(Slate slate, const std::string& text);

void leave_out_burned_in(SideContent& content, std::span<const int> tracks);
SideTrack side_track_of(const AVFormatContext& input, const AVStream& stream);
/// Leaves out the sound whose rate and channels are still not known.
void leave_out_silent_tracks(SideContent& content);

/// Whether FFmpeg takes this PCM for another width than it has, which sounds as loud noise.
bool is_misread_pcm(const AVFormatContext& input, AVStream& stream);
/// Whether a subtitle is a picture without an end of its own.
bool shows_until_replaced(const AVCodecParameters& track, const AVPacket& packet);

}  // namespace reelay

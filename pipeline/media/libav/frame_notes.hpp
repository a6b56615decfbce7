#pragma once

#include <map>
#include <vector>

#include "pipeline/frame.hpp"
#include "pipeline/media/libav/caption_log.hpp"
#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// FFmpeg's side data that stays true of a filtered picture: HDR mastering data, colour profile and captions.
struct FrameNotes : FrameExtras {
  std::map<AVFrameSideDataType, std::vector<std::uint8_t>> side_data;
  // Of the picture that they came with.
  bool of_hdr = false;
  Primaries primaries = Primaries::unspecified;

  CaptionMark captions;

  /// Null if there is none.
  template <class Content>
  const Content* find(AVFrameSideDataType type) const {
    const auto found = side_data.find(type);
    if (found == side_data.end() || found->second.size() < sizeof(Content)) return nullptr;
    return reinterpret_cast<const Content*>(found->second.data());
  }
};

/// The kinds that hold for a whole stream, as frames and as containers name them.
struct LastingNote {
  AVFrameSideDataType in_frame;
  AVPacketSideDataType in_stream;
};
inline constexpr std::array<LastingNote, 3> lasting_notes{{
    {AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_MASTERING_DISPLAY_METADATA},
    {AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AV_PKT_DATA_CONTENT_LIGHT_LEVEL},
    {AV_FRAME_DATA_ICC_PROFILE, AV_PKT_DATA_ICC_PROFILE},
}};

inline const FrameNotes& notes_of(const Frame& frame) {
  static const FrameNotes none;
  const auto* notes = dynamic_cast<const FrameNotes*>(frame.extras.get());
  return notes != nullptr ? *notes : none;
}

/// Without the notes that describe an HDR picture, if filters have made it SDR, and without the colour
/// profile, if they have changed the primaries.
inline Frame with_true_notes(Frame frame) {
  const FrameNotes& given = notes_of(frame);
  const bool lost_hdr = given.of_hdr && !frame.format.color.is_hdr();
  const bool outdates_profile =
      given.primaries != frame.format.color.primaries && given.side_data.contains(AV_FRAME_DATA_ICC_PROFILE);
  if (!lost_hdr && !outdates_profile) return frame;
  auto notes = std::make_shared<FrameNotes>(given);
  notes->side_data.erase(AV_FRAME_DATA_ICC_PROFILE);
  if (lost_hdr) notes->side_data.clear();
  frame.extras = std::move(notes);
  return frame;
}

}  // namespace reelay

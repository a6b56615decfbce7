#pragma once

#include <optional>
#include <string>

#include "pipeline/media/libav/sound_shape.hpp"
#include "pipeline/media/mux/container_kind.hpp"

namespace reelay {

struct SoundEncoding {
  const AVCodec& encoder;
  SoundShape source;
  int source_format = AV_SAMPLE_FMT_NONE;
  std::optional<int> channels;  ///< That the user asked for.
  std::optional<std::int64_t> bitrate;
};

/// An open encoder with the plainest layout that has a place for each of the source's speakers, or else the
/// fullest that it takes. Throws a usage error about the track of that `name` if it takes none.
AvCodec open_sound_encoder(const SoundEncoding& encoding, const ContainerKind& container,
                           const std::string& name, const Notify& notify);

/// Whether each of the source's channels stays apart from the others in such a layout.
bool has_room_for(const SoundShape& layout, const SoundShape& source);
bool is_lossy(AVCodecID codec);

}  // namespace reelay

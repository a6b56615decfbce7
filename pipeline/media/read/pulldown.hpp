#pragma once

// Soft telecine: a film's whole frames, with flags that show them for three and two fields in turn at 29.97,
// or for three and two frames at 59.94. `rate` is that rate, as the bitstream gives it.

#include <cmath>
#include <optional>

#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// For how many fields of `rate` the picture is shown.
inline int shown_fields(const AVFrame& picture) { return 2 + picture.repeat_pict; }

inline bool may_be_pulled_down(AVCodecID codec, const AVFrame& picture, AVRational rate) {
  const bool has_flags = codec == AV_CODEC_ID_MPEG2VIDEO || codec == AV_CODEC_ID_H264 ||
                         codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_VC1;
  if (!has_flags || !is_positive(rate)) return false;
  const long whole = std::lround(av_q2d(rate));
  return whole == 30 || (whole == 60 && shown_fields(picture) >= 4);
}

/// The film's own rate, if two pictures in a row have its cadence.
inline std::optional<Ratio> pulled_down_rate(const AVFrame& one, const AVFrame& next, AVRational rate) {
  const int fields = shown_fields(one) + shown_fields(next);
  if (!is_positive(rate) || (fields != 5 && fields != 10)) return std::nullopt;
  return to_ratio(av_mul_q(rate, {4, fields}));
}

/// Seconds by which a picture begins later once the cadence is even: the long ones give up half of their
/// lead. It needs no neighbour, so it holds after a seek, and where a broadcast goes from video to film and
/// back.
inline double pulldown_delay(const AVFrame& picture, AVRational rate) {
  const int fields = shown_fields(picture);
  return is_positive(rate) && (fields == 3 || fields == 6) ? fields / 6.0 / (2 * av_q2d(rate)) : 0;
}

}  // namespace reelay

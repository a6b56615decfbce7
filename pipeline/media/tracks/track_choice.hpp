#pragma once

// Which of an input's tracks are taken. Each of these throws a usage error, which lists what there is, if the
// user has chosen something that the input lacks. `input` names it in messages.

#include <map>
#include <string>
#include <vector>

#include "pipeline/media/request/reader_options.hpp"
#include "pipeline/media/tracks/programs.hpp"

namespace reelay {

/// For messages: "sound track 2 (ac3, fra)".
std::string track_name(const AVStream& stream);
bool is_moving_picture(const AVStream* stream);

/// The streams that may be the video.
std::vector<int> video_candidates(const AVFormatContext& container, const Programs& programs,
                                  const TrackChoice& choice, const std::string& input);
/// The largest of the real videos. `frames` has each candidate's count, over the same stretch for all.
int best_video(const AVFormatContext& container, const std::map<int, std::int64_t>& frames);

/// The other streams that go with the video.
struct Companions {
  std::optional<int> program;
  std::vector<int> streams;         ///< Chosen sound tracks are in the user's order.
  std::vector<int> other_programs;  ///< That are passed over unasked.
};
Companions companions_of(const AVStream& video, const AVFormatContext& container, const Programs& programs,
                         const TrackChoice& choice, const std::string& input);

}  // namespace reelay

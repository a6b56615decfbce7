#include "pipeline/media/tracks/track_choice.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <span>
#include <tuple>

#include "base/text.hpp"

namespace reelay {
namespace {

std::span<AVStream* const> streams_of(const AVFormatContext& container) {
  return {container.streams, container.nb_streams};
}

bool is_sound_stream(const AVStream* stream) { return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO; }

/// Throws unless `wanted` is among the `offered` streams.
void check_track(const AVFormatContext& container, const std::vector<int>& offered, int wanted,
                 const char* kind, const std::string& owner) {
  if (std::ranges::count(offered, wanted) > 0) return;
  std::vector<std::string> names;
  for (const int index : offered) names.push_back(track_name(*container.streams[index]));
  throw Error(Fault::usage, fmt::format("{} has no {} track {}{}{}", owner, kind, wanted,
                                        names.empty() ? "" : "; it has ", fmt::join(names, ", ")));
}

std::vector<int> program_numbers(const Programs& programs) {
  std::vector<int> numbers;
  for (const auto& [number, streams] : programs.all()) numbers.push_back(number);
  return numbers;
}

std::string owner_name(const std::string& input, std::optional<int> program) {
  return program ? fmt::format("programme {} of {}", *program, input) : input;
}

}  // namespace

std::string track_name(const AVStream& stream) {
  const AVMediaType type = stream.codecpar->codec_type;
  const char* kind = (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0 ? "cover picture"
                     : type == AVMEDIA_TYPE_VIDEO                            ? "video"
                     : type == AVMEDIA_TYPE_AUDIO                            ? "sound"
                     : type == AVMEDIA_TYPE_SUBTITLE                         ? "subtitle"
                     : type == AVMEDIA_TYPE_ATTACHMENT                       ? "attachment"
                                                                             : "data";
  std::string details = stream.codecpar->codec_id == AV_CODEC_ID_NONE
                            ? "unknown format"
                            : avcodec_get_name(stream.codecpar->codec_id);
  const std::string language = tag_value(stream.metadata, "language");
  if (!language.empty() && language != "und") details += ", " + printable(language);
  return fmt::format("{} track {} ({})", kind, stream.index, details);
}

bool is_moving_picture(const AVStream* stream) {
  constexpr int pictures = AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS;
  return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && (stream->disposition & pictures) == 0;
}

std::vector<int> video_candidates(const AVFormatContext& container, const Programs& programs,
                                  const TrackChoice& choice, const std::string& input) {
  if (choice.program && !programs.all().contains(*choice.program)) {
    throw Error(Fault::usage, fmt::format("{} has no programme {}; it has {}{}", input, *choice.program,
                                          programs.all().empty() ? "none" : "",
                                          fmt::join(program_numbers(programs), ", ")));
  }
  std::vector<int> videos;
  for (const AVStream* stream : streams_of(container)) {
    if (is_moving_picture(stream) &&
        (!choice.program || programs.all().at(*choice.program).contains(stream->index)))
      videos.push_back(stream->index);
  }
  const std::string owner = owner_name(input, choice.program);
  if (videos.empty()) throw Error(Fault::input, fmt::format("{} has no video stream", owner));
  if (choice.video) {
    check_track(container, videos, *choice.video, "video", owner);
    return {*choice.video};
  }
  const auto is_doubtful = [&](int index) { return programs.is_doubtful(index); };
  const auto is_sure = [&](int index) {
    return !is_doubtful(index) && container.streams[index]->codecpar->width > 0;
  };
  if (std::ranges::any_of(videos, is_sure)) std::erase_if(videos, is_doubtful);
  return videos;
}

int best_video(const AVFormatContext& container, const std::map<int, std::int64_t>& frames) {
  const auto can_be_decoded = [&](int index) {
    return avcodec_find_decoder(container.streams[index]->codecpar->codec_id) != nullptr;
  };
  std::int64_t most = 0;
  for (const auto& [index, count] : frames) most = std::max(most, can_be_decoded(index) ? count : 0);
  const auto merit = [&](std::pair<int, std::int64_t> candidate) {
    const auto [index, count] = candidate;
    const AVStream& stream = *container.streams[index];
    // With fewer it is a few stills beside the movie, and not another version of that.
    constexpr int widest_ratio_of_rates = 4;
    return std::tuple(can_be_decoded(index), std::min<std::int64_t>(count, 2),
                      count * widest_ratio_of_rates >= most,
                      Size{stream.codecpar->width, stream.codecpar->height}.area(),
                      stream.disposition & AV_DISPOSITION_DEFAULT);
  };
  return std::ranges::max_element(frames, {}, merit)->first;
}

Companions companions_of(const AVStream& video, const AVFormatContext& container, const Programs& programs,
                         const TrackChoice& choice, const std::string& input) {
  Companions companions{.program = choice.program ? choice.program : programs.program_of(video.index)};
  const std::optional<int>& program = companions.program;
  if (program && !choice.program && !choice.video) {
    companions.other_programs = program_numbers(programs);
    std::erase(companions.other_programs, *program);
  }
  std::vector<int> sounds;
  for (const AVStream* stream : streams_of(container)) {
    const bool is_stray = !programs.program_of(stream->index) && !programs.is_doubtful(stream->index);
    if (stream == &video || (program && !is_stray && !programs.all().at(*program).contains(stream->index)))
      continue;
    (choice.sound.empty() || !is_sound_stream(stream) ? companions.streams : sounds).push_back(stream->index);
  }
  const std::string owner = owner_name(input, programs.all().size() > 1 ? program : std::nullopt);
  for (const int wanted : choice.sound) check_track(container, sounds, wanted, "sound", owner);
  companions.streams.insert(companions.streams.begin(), choice.sound.begin(), choice.sound.end());
  return companions;
}

}  // namespace reelay

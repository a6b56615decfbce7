#include "pipeline/media/job/job_options.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "pipeline/media/job/ladder.hpp"

namespace reelay {
namespace {

using Values = JobOption::Values;

/// `bt601`, `full` or `bt601:full`, also with the `color` filter's names before them.
ColorOverride parse_input_color(std::string_view text) {
  const ChoiceKind words{{"bt601", "bt709", "bt2020", "limited", "full"}};
  ColorOverride color;
  for (std::size_t start = 0; start <= text.size();) {
    std::string_view word = text.substr(start, text.find_first_of(":,", start) - start);
    start += word.size() + 1;
    if (word.starts_with("matrix=") || word.starts_with("range=")) word.remove_prefix(word.find('=') + 1);
    const std::string name = parse_choice(words, trimmed(word));
    const bool is_matrix = name.starts_with("bt");
    if (is_matrix ? color.matrix.has_value() : color.range.has_value()) {
      throw Error(Fault::usage, excerpt(text) + " names more than one " + (is_matrix ? "matrix" : "range"));
    }
    for (const Matrix matrix : {Matrix::bt601, Matrix::bt709, Matrix::bt2020}) {
      if (name == to_string(matrix)) color.matrix = matrix;
    }
    if (!is_matrix) color.range = name == "full" ? Range::full : Range::limited;
  }
  return color;
}

std::int64_t parse_bitrate(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  const std::size_t prefix = lower.empty() ? std::string::npos : std::string_view("kmg").find(lower.back());
  const bool scaled = prefix != std::string::npos;
  const double bits = read_number(lower.substr(0, lower.size() - (scaled ? 1 : 0))).value_or(0) *
                      (scaled ? std::pow(1000.0, prefix + 1) : 1);
  if (bits >= 1e3 && bits <= 1e11) return std::llround(bits);
  throw Error(Fault::usage, excerpt(text) + " is not a bit rate from 1k to 100G; write 5M or 800k");
}

void read_ladder(ConvertJob& job, std::string_view text) {
  std::vector<int>& heights = job.ladder = {};
  job.rung_bitrates.clear();
  for (std::size_t start = 0; start <= text.size();) {
    std::string_view word = text.substr(start, text.find(',', start) - start);
    start += word.size() + 1;
    const std::string_view bitrate = word.substr(std::min(word.find(':'), word.size()));
    word.remove_suffix(bitrate.size());
    if (word.ends_with('p')) word.remove_suffix(1);
    const int height = parse_integer(word, 2, max_side);
    if (std::ranges::count(heights, height) > 0) throw Error(Fault::usage, excerpt(word) + " is given twice");
    heights.push_back(height);
    if (!bitrate.empty()) job.rung_bitrates[height] = parse_bitrate(bitrate.substr(1));
  }
  if (heights.size() > max_rungs)
    throw Error(Fault::usage, "it has more than " + std::to_string(max_rungs) + " sizes");
}

/// A programme's number has 16 bits.
int parse_track_number(std::string_view text) { return parse_integer(text, 0, UINT16_MAX); }

std::vector<int> parse_track_list(std::string_view text) {
  std::vector<int> tracks;
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view word = text.substr(start, text.find(',', start) - start);
    start += word.size() + 1;
    const int track = parse_track_number(word);
    if (std::ranges::count(tracks, track) > 0) throw Error(Fault::usage, excerpt(word) + " is given twice");
    tracks.push_back(track);
  }
  return tracks;
}

double parse_crf(std::string_view text) {
  const std::optional<double> crf = read_number(trimmed(text));
  if (!crf || *crf < 0) throw Error(Fault::usage, excerpt(text) + " is not a number from 0 up");
  return *crf;
}

std::pair<std::string, std::string> parse_key_and_value(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos) {
    throw Error(Fault::usage, excerpt(text) + " is not KEY=VALUE");
  }
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

std::string input_color_text(const ColorOverride& color) {
  std::string text = color.matrix ? to_string(*color.matrix) : "";
  if (color.matrix && color.range) text += ':';
  if (color.range) text += to_string(*color.range);
  return text;
}

/// "720" or "720:3000000", for each size.
Values rung_texts(const ConvertJob& job) {
  Values texts;
  for (const int height : job.ladder) {
    texts.push_back(job.rung_bitrates.contains(height)
                        ? fmt::format("{}:{}", height, job.rung_bitrates.at(height))
                        : std::to_string(height));
  }
  return texts;
}

std::string track_list_text(const std::vector<int>& tracks) {
  return fmt::format("{}", fmt::join(tracks, ","));
}

Metadata parse_metadata(std::string_view text) {
  const std::vector<std::string_view> words{"keep", "none"};
  return parse_word(text, words) == 0 ? Metadata::keep : Metadata::none;
}

std::string metadata_text(Metadata metadata) {
  return metadata == Metadata::keep ? "keep" : metadata == Metadata::none ? "none" : "";
}

double parse_reconnect(std::string_view text) {
  if (lower_case(trimmed(text)) == "forever") return INFINITY;
  if (!read_seconds(trimmed(text)))
    throw Error(Fault::usage, excerpt(text) + " is not a time; write 15, 2:00 or forever");
  return parse_seconds(text);
}

std::string reconnect_text(std::optional<double> seconds) {
  return !seconds ? "" : std::isinf(*seconds) ? "forever" : fmt::format("{}", *seconds);
}

std::string rate_text(std::optional<Ratio> rate) {
  return !rate ? "" : rate->den == 1 ? std::to_string(rate->num) : fmt::format("{}/{}", rate->num, rate->den);
}

int parse_first_number(std::string_view text) { return parse_integer(text, 0, INT32_MAX); }

/// A number in the fewest digits that read back the same, or text as it is.
struct PlainText {
  template <class Plain>
  std::string operator()(const Plain& value) const {
    return fmt::format("{}", value);
  }
  template <class Plain>
  std::string operator()(const std::optional<Plain>& value) const {
    return value ? (*this)(*value) : "";
  }
};

/// `member` finds the value in a job, const or not.
template <class Member, class Parse, class Print = PlainText>
JobOption::Field value_field(std::string value_name, Member member, Parse parse, Print print = {}) {
  static const ConvertJob defaults;
  const std::string usual(print(member(defaults)));
  return {std::move(value_name),
          [member, parse = std::move(parse)](ConvertJob& job, const std::string& text) {
            member(job) = parse(text);
          },
          [member, usual, print = std::move(print)](const ConvertJob& job) {
            const std::string text(print(member(job)));
            return text == usual ? Values() : Values{text};
          }};
}

template <class Choice, class Member>
JobOption::Field choice_field(Member member, const std::vector<std::string_view>& words,
                              const std::vector<Choice>& choices) {
  return value_field(
      alternatives(words), member,
      [words, choices](std::string_view text) -> Choice { return choices[parse_word(text, words)]; },
      [words, choices](Choice choice) {
        // What has no word is a variant of the first.
        return words[(std::ranges::find(choices, choice) - choices.begin()) % choices.size()];
      });
}

template <class Member>
JobOption::Field flag_field(Member member) {
  return value_field("", member, [](std::string_view) { return true; });
}

JobOption::Field encoder_option_field() {
  return {"KEY=VALUE",
          [](ConvertJob& job, const std::string& text) {
            job.encoder.options.push_back(parse_key_and_value(text));
          },
          [](const ConvertJob& job) {
            Values values;
            for (const auto& [key, value] : job.encoder.options) values.push_back(key + "=" + value);
            return values;
          },
          /*repeatable=*/true};
}

JobOption::Field ladder_field() {
  return {"HEIGHTS", read_ladder, [](const ConvertJob& job) {
            return job.ladder.empty() ? Values() : Values{fmt::format("{}", fmt::join(rung_texts(job), ","))};
          }};
}

/// For what says how a job runs, is in the output's name, or applies to no file.
Values not_recorded(const ConvertJob& /*job*/) { return {}; }

Values recorded_input_color(const ConvertJob& job) {
  const ColorOverride& color = job.reader.color;
  Values words;
  if (color.matrix) words.push_back(fmt::format("input-matrix={}", to_string(*color.matrix)));
  if (color.range) words.push_back(fmt::format("input-range={}", to_string(*color.range)));
  return words;
}

Values recorded_ladder(const ConvertJob& job) {
  Values words;
  for (const std::string& rung : rung_texts(job)) words.push_back("ladder=" + rung);
  return words;
}

#define REELAY_IN_JOB(member) ([](auto& job) -> auto& { return job.member; })

std::vector<JobOption> make_job_options() {
  using enum JobOption::Group;
  const auto camera_text = [](const CameraRequest& request) { return to_string(request); };
  const auto parse_channels = [](std::string_view text) { return parse_integer(text, 1, 8); };
  const auto parse_lanes = [](std::string_view text) { return parse_integer(text, 1, max_lanes); };
  return {
      {reading, "start", "Begin here: seconds, or a clock as in 1:02:03.5",
       value_field("TIME", REELAY_IN_JOB(reader.start), parse_seconds)},
      {reading, "duration", "Take this much",
       value_field("TIME", REELAY_IN_JOB(reader.duration), parse_duration)},
      {reading, "input-color", "Override the tags: bt601, full, bt709:limited...",
       value_field("MATRIX:RANGE", REELAY_IN_JOB(reader.color), parse_input_color, input_color_text),
       recorded_input_color},
      {reading, "input-rate", "Frames a second of an image sequence (default 25)",
       value_field("RATE", REELAY_IN_JOB(reader.sequence_rate), parse_rate, rate_text)},
      {reading, "camera-mode", "A camera's size and rate; 'reelay devices' lists them",
       value_field("WxH@FPS", REELAY_IN_JOB(reader.camera.mode), parse_camera_request, camera_text),
       not_recorded},
      {reading, "mic", "Sound for a camera or the screen: default, or a device",
       value_field("NAME", REELAY_IN_JOB(reader.camera.microphone), parse_text), not_recorded},
      {reading, "reconnect", "How long to retry a lost stream (default 15), or forever",
       value_field("TIME", REELAY_IN_JOB(reader.network.reconnect), parse_reconnect, reconnect_text),
       not_recorded},
      {reading, "rtsp", "What RTSP travels over (default auto: TCP if it can)",
       choice_field<RtspTransport>(REELAY_IN_JOB(reader.network.rtsp), {"auto", "tcp", "udp"},
                                   {RtspTransport::automatic, RtspTransport::tcp, RtspTransport::udp}),
       not_recorded},
      {reading, "program", "Which programme of a broadcast, by its own number",
       value_field("N", REELAY_IN_JOB(reader.tracks.program), parse_track_number)},
      {reading, "video-track", "Which video, as notices and ffprobe number the tracks",
       value_field("N", REELAY_IN_JOB(reader.tracks.video), parse_track_number)},
      {reading, "audio-tracks", "Only this sound, in this order, as in 2,1",
       value_field("LIST", REELAY_IN_JOB(reader.tracks.sound), parse_track_list, track_list_text)},
      {reading, "decoder", "Decode on the CPU or on the GPU (default auto)",
       choice_field<DecoderChoice>(REELAY_IN_JOB(reader.decoder), {"auto", "software", "nvdec"},
                                   {DecoderChoice::automatic, DecoderChoice::software, DecoderChoice::nvdec}),
       not_recorded},

      {writing, "overwrite", "Replace an existing output", flag_field(REELAY_IN_JOB(encoder.overwrite)),
       not_recorded},
      {writing, "codec", "An FFmpeg encoder: libx264, libx265, ffv1...",
       value_field("NAME", REELAY_IN_JOB(encoder.codec), parse_text)},
      {writing, "crf", "Constant quality; lower is better and larger",
       value_field("N", REELAY_IN_JOB(encoder.crf), parse_crf)},
      {writing, "bitrate", "Bits a second, as in 5M or 800k",
       value_field("RATE", REELAY_IN_JOB(encoder.bitrate), parse_bitrate)},
      {writing, "speed", "The encoder's preset: veryfast, medium, slow...",
       value_field("NAME", REELAY_IN_JOB(encoder.speed), parse_text)},
      {writing, "encoder-option", "One of the encoder's own; may be repeated", encoder_option_field()},
      {writing, "audio-codec", "An FFmpeg encoder, copy or none",
       value_field("NAME", REELAY_IN_JOB(encoder.audio_codec), parse_text)},
      {writing, "audio-channels", "Mix to this many; 2 also joins a pair of mono tracks",
       value_field("N", REELAY_IN_JOB(encoder.audio_channels), parse_channels)},
      {writing, "audio-bitrate", "Bits a second for each sound track, as in 128k",
       value_field("RATE", REELAY_IN_JOB(encoder.audio_bitrate), parse_bitrate)},
      {writing, "metadata", "All tags, or none (default: redact drops place and device)",
       value_field("keep|none", REELAY_IN_JOB(encoder.metadata), parse_metadata, metadata_text)},
      {writing, "container", "mp4, mkv, y4m... (default: by the extension)",
       value_field("NAME", REELAY_IN_JOB(encoder.container), parse_text), not_recorded},
      {writing, "sequence", "A picture for each frame, named as in shot.%04d.png",
       flag_field(REELAY_IN_JOB(encoder.sequence))},
      {writing, "first-number", "The number of the sequence's first picture (default 1)",
       value_field("N", REELAY_IN_JOB(encoder.first_number), parse_first_number)},
      {writing, "ladder", "Several sizes, as in 1080,720 or 720:3M,360:800k", ladder_field(),
       recorded_ladder},

      {processing, "mode", "Replay a CUDA graph (default), or launch each call",
       choice_field<Mode>(REELAY_IN_JOB(settings.mode), {"graph", "stream"}, {Mode::graph, Mode::stream}),
       not_recorded},
      {processing, "fuse", "Merge neighbouring filters (default on)",
       choice_field<bool>(REELAY_IN_JOB(settings.fuse), {"on", "off"}, {true, false}), not_recorded},
      {processing, "lanes", fmt::format("Frames in flight on the GPU (default {})", Settings().lanes),
       value_field("N", REELAY_IN_JOB(settings.lanes), parse_lanes), not_recorded},
  };
}

#undef REELAY_IN_JOB

}  // namespace

std::span<const JobOption> job_options() {
  static const std::vector<JobOption> table = make_job_options();
  return table;
}

std::vector<std::string> option_arguments(const ConvertJob& job) {
  std::vector<std::string> arguments;
  for (const JobOption& option : job_options()) {
    for (const std::string& value : option.field.print(job)) {
      arguments.push_back("--" + option.name);
      if (!option.field.value_name.empty()) arguments.push_back(value);
    }
  }
  return arguments;
}

std::string recorded_options(const ConvertJob& job) {
  std::string text;
  for (const JobOption& option : job_options()) {
    if (option.record != nullptr) {
      for (const std::string& word : option.record(job)) text += " " + word;
    } else {
      for (const std::string& value : option.field.print(job))
        text += fmt::format(" {}={}", option.name, value);
    }
  }
  return text;
}

}  // namespace reelay

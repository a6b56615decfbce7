#include "app/media_options.hpp"

#include <algorithm>
#include <cmath>

#include "app/common_options.hpp"
#include "base/text.hpp"
#include "pipeline/media/job/ladder.hpp"

namespace reelay {
namespace {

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

std::vector<int> parse_ladder(std::string_view text) {
  std::vector<int> heights;
  for (std::size_t start = 0; start <= text.size();) {
    std::string_view word = text.substr(start, text.find(',', start) - start);
    start += word.size() + 1;
    if (word.ends_with('p')) word.remove_suffix(1);
    const int height = parse_integer(word, 2, max_side);
    if (std::ranges::count(heights, height) > 0) throw Error(Fault::usage, excerpt(word) + " is given twice");
    heights.push_back(height);
  }
  if (heights.size() > max_rungs)
    throw Error(Fault::usage, "it has more than " + std::to_string(max_rungs) + " sizes");
  return heights;
}

double parse_crf(std::string_view text) {
  const std::optional<double> crf = read_number(trimmed(text));
  if (!crf || *crf < 0) throw Error(Fault::usage, excerpt(text) + " is not a number from 0 up");
  return *crf;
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

std::pair<std::string, std::string> parse_key_and_value(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos) {
    throw Error(Fault::usage, excerpt(text) + " is not KEY=VALUE");
  }
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

}  // namespace

void declare_reader(OptionList& options, ReaderOptions& reader) {
  options.heading("Reading");
  options.value("--start", "TIME", "Begin here: seconds, or a clock as in 1:02:03.5",
                [&reader](const std::string& text) { reader.start = parse_seconds(text); });
  options.value("--duration", "TIME", "Take this much",
                [&reader](const std::string& text) { reader.duration = parse_duration(text); });
  options.value("--input-color", "MATRIX:RANGE", "Override the tags: bt601, full, bt709:limited...",
                [&reader](const std::string& text) { reader.color = parse_input_color(text); });
  options.value("--camera-mode", "WxH@FPS", "A camera's size and rate; 'reelay devices' lists them",
                [&reader](const std::string& text) { reader.camera.mode = parse_camera_request(text); });
  options.text("--mic", "NAME", "Sound for a camera's recording: default, or a device",
               reader.camera.microphone);
  options.choice("--decoder", "Decode on the CPU or on the GPU (default auto)", reader.decoder,
                 {{"auto", DecoderChoice::automatic},
                  {"software", DecoderChoice::software},
                  {"nvdec", DecoderChoice::nvdec}});
}

void declare_encoder(OptionList& options, EncoderOptions& encoder) {
  options.heading("Writing");
  options.flag("--overwrite", "Replace an existing output", encoder.overwrite);
  options.text("--codec", "NAME", "An FFmpeg encoder: libx264, libx265, ffv1...", encoder.codec);
  options.value("--crf", "N", "Constant quality; lower is better and larger",
                [&encoder](const std::string& text) { encoder.crf = parse_crf(text); });
  options.value("--bitrate", "RATE", "Bits a second, as in 5M or 800k",
                [&encoder](const std::string& text) { encoder.bitrate = parse_bitrate(text); });
  options.text("--speed", "NAME", "The encoder's preset: veryfast, medium, slow...", encoder.speed);
  const auto add_option = [&encoder](const std::string& text) {
    encoder.options.push_back(parse_key_and_value(text));
  };
  options.value("--encoder-option", "KEY=VALUE", "One of the encoder's own; may be repeated", add_option)
      .repeatable = true;
  options.text("--audio-codec", "NAME", "An FFmpeg encoder, copy or none", encoder.audio_codec);
  options.text("--container", "NAME", "mp4, mkv, y4m... (default: by the extension)", encoder.container);
}

void JobOptions::declare(OptionList& options) {
  declare_chain(options, settings.chain);
  declare_all_but_chain(options);
}

void JobOptions::declare_all_but_chain(OptionList& options) {
  declare_reader(options, reader);
  declare_encoder(options, encoder);
  options.value("--ladder", "HEIGHTS", "Several sizes, as in 1080,720: NAME-720p.mp4...",
                [this](const std::string& text) { ladder = parse_ladder(text); });
  declare_backend(options, backend);
  declare_scheduling(options, settings);
}

ConvertJob JobOptions::job(std::string input, std::string output) const {
  ConvertJob made{
      InputName(std::move(input)), OutputName(std::move(output)), settings, reader, encoder, ladder};
  made.reader.threads = backend.threads;
  made.encoder.threads = backend.threads;
  return made;
}

}  // namespace reelay

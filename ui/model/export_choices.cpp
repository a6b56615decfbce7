#include "ui/model/export_choices.hpp"

namespace reelay::ui {

std::span<const ExportFormat> export_formats() {
  static constexpr auto formats = std::to_array<ExportFormat>({
      {"MP4: plays everywhere", ".mp4", "", std::array{29.0, 18.0}},
      {"MP4 with H.265: smaller, and slower to make", ".mp4", "libx265", std::array{33.0, 22.0}},
      {"WebM: for web pages", ".webm", "", std::array{40.0, 22.0}},
      {"MOV with ProRes: for an editor", ".mov", "prores_ks", {}, std::array{"proxy", "standard", "hq"}},
      {"MKV with FFV1: lossless and large", ".mkv", "ffv1"},
      {.label = "GIF: a short loop without sound", .extension = ".gif", .has_sound = false},
  });
  return formats;
}

bool sets_video_encoder(const EncoderOptions& options) {
  return !options.codec.empty() || !options.container.empty() || options.crf || options.bitrate ||
         !options.speed.empty() || !options.options.empty();
}

EncoderOptions with_video_choices(EncoderOptions options, const ExportChoices& choices) {
  const ExportFormat& format = choices.chosen_format();
  options.codec = format.codec;
  options.container.clear();
  options.bitrate.reset();
  options.crf.reset();
  if (format.crf && choices.quality != 1) options.crf = format.crf->at(choices.quality / 2);
  options.speed = format.has_speed() ? std::array{"veryfast", "", "slow"}.at(choices.speed) : "";
  options.options.clear();
  if (format.profiles) options.options.emplace_back("profile", format.profiles->at(choices.quality));
  return options;
}

EncoderOptions with_sound_choice(EncoderOptions options, const ExportChoices& choices) {
  const std::string_view sound = export_sounds.at(choices.sound);
  if (sound == "Stereo") options.audio_channels = 2;
  if (sound == "None") {
    options.audio_codec = "none";
    options.audio_channels.reset();
    options.audio_bitrate.reset();
  }
  return options;
}

}  // namespace reelay::ui

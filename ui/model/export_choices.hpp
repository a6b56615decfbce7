#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "pipeline/media/request/encoder_options.hpp"

namespace reelay::ui {

struct ExportFormat {
  std::string_view label;
  std::string_view extension;
  std::string_view codec;                              ///< Empty for the container's usual one.
  std::optional<std::array<double, 2>> crf;            ///< For the smallest and the best file.
  std::optional<std::array<const char*, 3>> profiles;  ///< In place of that, for each quality.
  bool has_sound = true;

  bool has_quality() const { return crf || profiles; }
  bool has_speed() const { return crf.has_value(); }
};

/// The settings file holds places in these lists, so they only grow at their ends.
std::span<const ExportFormat> export_formats();
inline constexpr auto export_qualities = std::to_array<std::string_view>({"Smaller file", "Good", "Best"});
inline constexpr auto export_speeds = std::to_array<std::string_view>({"Fast", "Balanced", "Thorough"});
inline constexpr auto export_sounds = std::to_array<std::string_view>({"As it is", "Stereo", "None"});

/// As they begin, they are the defaults of `reelay convert`.
struct ExportChoices {
  int format = 0;
  int quality = 1;
  int speed = 1;
  int sound = 0;

  const ExportFormat& chosen_format() const { return export_formats()[format]; }
  bool operator==(const ExportChoices&) const = default;
};

/// Whether the options say how the picture is to be encoded.
bool sets_video_encoder(const EncoderOptions& options);
/// The options with the choices for the picture in place of their own.
EncoderOptions with_video_choices(EncoderOptions options, const ExportChoices& choices);
EncoderOptions with_sound_choice(EncoderOptions options, const ExportChoices& choices);

}  // namespace reelay::ui

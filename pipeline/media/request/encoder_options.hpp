#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pipeline/media/request/network_options.hpp"

namespace reelay {

/// Which of the input's tags and attachments an output gets.
enum class Metadata : std::uint8_t {
  automatic,  ///< All, with a notice of a place. A job whose chain hides something makes it `discreet`.
  discreet,   ///< All but the place, the device, and attachments other than fonts.
  keep,
  none,  ///< Only what playing needs: languages, fonts, and how to view the picture.
};

/// Whatever is left empty follows from the output's name, the picture and the encoder's own defaults.
struct EncoderOptions {
  std::string codec;  ///< One of FFmpeg's encoder names, or a codec's such as "hevc".
  std::optional<double> crf;
  std::optional<std::int64_t> bitrate;  ///< Bits a second.
  std::string speed;                    ///< The encoder's preset; x264's names work for most.
  std::vector<std::pair<std::string, std::string>> options;  ///< The encoder's own, as key and value.
  std::string audio_codec;  ///< An encoder, "copy" or "none". Empty copies what fits and converts the rest.
  std::optional<int> audio_channels;          ///< 2 also joins a pair of mono tracks.
  std::optional<std::int64_t> audio_bitrate;  ///< Bits a second, for each track.
  std::string container;                      ///< An extension or one of FFmpeg's muxer names.
  bool sequence = false;  ///< A picture's name has a place for a number, and each frame gets a file.
  std::int64_t first_number = 1;
  bool overwrite = false;
  int threads = 0;            ///< The most that the encoder may use; 0 is its own choice.
  std::optional<int> device;  ///< The GPU for NVENC; without it, the first that can.
  Metadata metadata = Metadata::automatic;
  /// The frames cannot be had again, so the file grows under its name and outlasts any failure.
  bool is_recording = false;
  NetworkOptions network;
};

}  // namespace reelay

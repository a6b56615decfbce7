#pragma once

// Converting whole files.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reelay/options.hpp"

#pragma GCC visibility push(default)
namespace reelay {
inline namespace v1 {

/// Options of `reelay convert` without their dashes, as in {{"audio-codec", "none"}, {"overwrite", "true"}}.
using NamedOptions = std::vector<std::pair<std::string, std::string>>;

/// Runs on the calling thread, about ten times a second while a call waits. False ends the call, and so does
/// a throw.
using KeepWaiting = std::function<bool()>;

struct FileProgress {
  std::int64_t frames = 0;         ///< Written so far.
  std::optional<double> fraction;  ///< From 0 to 1, if the input's length is known.
};

struct FileOptions : Options {
  std::string codec;  ///< One of FFmpeg's encoders. Left empty, it follows from the output's extension.
  std::optional<double> crf;
  std::string speed;  ///< The encoder's preset, such as "veryfast".
  bool overwrite = false;
  /// Runs on the calling thread, about ten times a second once the input is open. False cancels.
  std::function<bool(const FileProgress&)> progress;
};

struct FileResult {
  bool cancelled = false;
  std::int64_t frames = 0;
  std::string damage;  ///< What was wrong with an input that could be read only in part; else empty.
};

/// What `reelay convert` does, sound and subtitles included. A failure or a cancel leaves no output behind,
/// but for what has been recorded of a live input. Thread-safe. It takes over the process's FFmpeg log
/// callback.
FileResult convert_file(const std::string& input, const std::string& output, std::string_view chain,
                        const FileOptions& options = {});

/// The same with any of the command's reading and writing options, and with several inputs for `grid`.
/// `keep_waiting` also runs while the input is being opened, and cancels as `progress` does.
FileResult convert_file(const std::vector<std::string>& inputs, const std::string& output,
                        std::string_view chain, const FileOptions& options, const NamedOptions& more,
                        const KeepWaiting& keep_waiting = {});

}  // namespace v1
}  // namespace reelay
#pragma GCC visibility pop

#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// Keeps FFmpeg's log off the terminal, and forgets what it has said on this thread. Call it before an
/// operation whose failure `cause_of` is to explain.
void listen_to_libav();
/// The first error that FFmpeg has logged on this thread since `listen_to_libav`, or else the code's text.
std::string cause_of(int code);

struct LogLine {
  int level = 0;
  std::string_view pattern;  ///< As given to printf.
  std::string_view text;     ///< Empty below the level of a warning.
  bool from_network = false;
};

/// Hears the log of the codec and format contexts whose `opaque` is this tap. FFmpeg reports some damage
/// nowhere else.
class LogTap {
 public:
  /// Runs on any thread, one call at a time.
  using Listener = std::function<void(const LogLine&)>;

  explicit LogTap(Listener listener);
  ~LogTap();
  LogTap(const LogTap&) = delete;
  LogTap& operator=(const LogTap&) = delete;

  /// Protocols have no `opaque`. From now on, this tap gets all that they log on the calling thread.
  void hear_network() const;
};

/// Tells the user what an encoder warns of, such as an option that it ignores: each kind of line once.
class EncoderWarnings {
 public:
  EncoderWarnings(const AVCodec& encoder, Notify notify);

  /// For the encoder's context.
  void* opaque() { return &tap_; }

 private:
  std::set<std::string, std::less<>> told_;
  LogTap tap_;
};

}  // namespace reelay

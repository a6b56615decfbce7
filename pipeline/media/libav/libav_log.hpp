#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace reelay {

/// Keeps FFmpeg's log off the terminal, and forgets what it has said on this thread. Call it before an
/// operation whose failure `cause_of` is to explain.
void listen_to_libav();
/// The first error that FFmpeg has logged on this thread since `listen_to_libav`, or else the code's text.
std::string cause_of(int code);

/// Hears the log of the codec and format contexts whose `opaque` is this tap. FFmpeg reports some damage
/// nowhere else.
class LogTap {
 public:
  /// Gets a line's level and its printf pattern, on any thread, one call at a time.
  using Listener = std::function<void(int level, std::string_view pattern)>;

  explicit LogTap(Listener listener);
  ~LogTap();
  LogTap(const LogTap&) = delete;
  LogTap& operator=(const LogTap&) = delete;
};

}  // namespace reelay

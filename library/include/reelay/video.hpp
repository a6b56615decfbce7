#pragma once

// A video's filtered frames, in order or by their numbers.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reelay/files.hpp"
#include "reelay/images.hpp"

#pragma GCC visibility push(default)
namespace reelay {
inline namespace v1 {

struct VideoOptions : ImageOptions {
  /// Those that `reelay convert --help` lists under Reading, but for `start`, `duration` and the sound's.
  NamedOptions reading;
  /// Counts the frames by decoding them all, even where the file's packets seem to tell.
  bool verify = false;
  KeepWaiting keep_waiting;
};

/// Reads whatever `reelay convert` does, through a chain. All frames have the size of the first, upright.
/// For one thread at a time. It takes over the process's FFmpeg log callback.
class Video {
 public:
  /// Decodes the first frame. Several inputs need a chain with `grid`.
  explicit Video(const std::string& input, std::string_view chain = {}, const VideoOptions& options = {});
  Video(const std::vector<std::string>& inputs, std::string_view chain, const VideoOptions& options);
  ~Video();
  /// What was moved from can only be destroyed or assigned to.
  Video(Video&& other) noexcept;
  Video& operator=(Video&& other) noexcept;

  bool on_gpu() const;
  /// Of one frame.
  ImageShape shape() const;
  /// Frames a second after the chain, nominally: each frame has its own time.
  double rate() const;
  /// What has been found wrong with the input so far; else empty. A frame that cannot be decoded is left out.
  std::string damage() const;

  /// Fills an image of `shape()` with the next frame, and gives its time in seconds; nothing at the end. An
  /// image on the device is complete on return, and must not be in use before.
  std::optional<double> next(const Image& frame);
  /// Makes `next` begin again. A live input or a pipe goes on instead.
  void rewind();

  /// Whether frames have numbers, as a file's have. Without that, the calls below throw a usage error. The
  /// first of them reads the whole file. None of them moves `next`.
  bool is_numbered() const;
  /// How many frames `next` gives. It falls if decoding then meets damage that the packets did not show.
  std::int64_t size();
  /// In seconds: when each begins, and when the last ends.
  std::vector<double> times();
  double end_time();
  /// Of the frame that is on screen at that time; the first or the last for a time outside the video.
  std::int64_t number_at(double seconds);
  /// Fills a batch as `next` would with the frames of those numbers, which may come in any order. Only
  /// filters that track people differ: they start afresh with each call, and wherever a number is left out.
  void read(const std::vector<std::int64_t>& numbers, const Image& frames);

 private:
  struct __attribute__((visibility("hidden"))) State;
  std::unique_ptr<State> state_;
};

}  // namespace v1
}  // namespace reelay
#pragma GCC visibility pop

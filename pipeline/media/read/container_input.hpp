#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "pipeline/frame.hpp"
#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/read/input_file.hpp"
#include "pipeline/media/request/reader_options.hpp"

namespace reelay {

/// For a message about a picture that FFmpeg has refused for its size.
std::string size_limit_text();
/// Whether the URL's protocol carries bytes, and says nothing of what they are.
bool is_bare_socket(const InputName& input);

/// An open container, from a file, a pipe or a URL. Only a URL may lead to anything further.
class ContainerInput {
 public:
  /// Reads the header, and throws an error that names the cause if there is none.
  ContainerInput(const InputName& input, const ReaderOptions& options, std::stop_token stop, LogTap& tap);
  ContainerInput(const ContainerInput&) = delete;
  ContainerInput& operator=(const ContainerInput&) = delete;

  AVFormatContext& context() const { return *context_; }
  std::span<AVStream* const> streams() const { return {context_->streams, context_->nb_streams}; }
  /// Whether this is FFmpeg's demuxer whose name begins so.
  bool is(std::string_view demuxer) const {
    return std::string_view(context_->iformat->name).starts_with(demuxer);
  }
  /// Null for a URL.
  const InputFile* file() const { return file_ ? &*file_ : nullptr; }
  bool seekable() const;
  const std::string& label() const { return label_; }
  /// Whether its server sends at a pace of its own, as over RTSP, RTMP or a bare socket.
  bool is_pushed() const { return is_pushed_; }
  bool is_playlist() const { return is("hls") || is("dash"); }
  /// When the header had come.
  Clock::time_point opened_at() const { return opened_at_; }
  /// Shortens the network's timeout to this.
  void wait_at_most(std::chrono::milliseconds timeout) { timeout_ = std::min(timeout_, timeout); }

  /// Has FFmpeg read on until it knows the streams, and gives its result. `between_packets` runs meanwhile.
  int study_streams(std::function<void()> between_packets);
  /// Call it before each operation that may wait. It starts the network's timeout again.
  void begin_waiting(std::stop_token stop);
  bool stopped() const { return stop_.stop_requested(); }
  /// What went wrong with the network in an operation that gave this result, or nothing.
  std::optional<std::string> network_failure(int result) const;
  /// Throws a runtime error if the operation was stopped, or the disk or the network failed it.
  void throw_if_cut_off(int result) const;

 private:
  /// `video_codec` is for a format that cannot tell its own.
  int open(const std::string& url, const AVInputFormat* format, const Tags& options, LogTap& tap,
           AVCodecID video_codec = AV_CODEC_ID_NONE);
  void open_file(const InputName& input, LogTap& tap);
  void open_url(const InputName& input, RtspTransport rtsp, LogTap& tap);
  [[noreturn]] void refuse_header(std::string_view demuxer, int result) const;
  std::int64_t bytes_read() const;
  bool should_give_up();

  std::string label_;
  std::chrono::milliseconds timeout_;
  bool is_pushed_ = false;
  Clock::time_point opened_at_;
  const LogTap* tap_;  ///< Null unless there is a network to hear.
  std::stop_token stop_;
  Clock::time_point last_progress_;
  std::int64_t bytes_at_last_progress_ = 0;
  bool timed_out_ = false;
  std::function<void()> between_packets_;
  std::optional<InputFile> file_;
  std::unique_ptr<AVFormatContext, FreedBy<avformat_close_input>> context_;
};

}  // namespace reelay

#pragma once

#include <atomic>
#include <deque>
#include <exception>
#include <mutex>
#include <string>
#include <vector>

#include "pipeline/media/libav/libav.hpp"
#include "pipeline/media/libav/libav_log.hpp"
#include "pipeline/media/read/reader.hpp"

namespace reelay {

/// Throws an input error if a side is longer than the limit.
void check_picture_size(const std::string& input, int width, int height);

/// Packets in, pictures out, past any damage. With a GPU back end it decodes into pinned memory, or on NVDEC.
class VideoDecoder {
 public:
  /// `input` names the source in messages. `stream` is not kept, and `backend` may be null.
  /// With `low_delay`, threads work on several frames at once only after one thread has proved too slow,
  /// since each holds a frame back.
  VideoDecoder(std::string input, const AVStream& stream, DecoderChoice choice, int threads,
               std::shared_ptr<Backend> backend, Notify notify, bool low_delay = false);

  /// Null ends the stream. A packet's tag comes back with its picture.
  void send(AvPacket packet);
  /// Null when it needs another packet, or has ended.
  AvFrame receive();
  bool ended() const { return ended_; }
  /// Forgets all packets and pictures, as a seek needs.
  void flush();

  bool uses_nvdec() const { return device_ != nullptr; }
  /// What the bitstream says, once a picture has been decoded; 0 if nothing.
  AVRational frame_rate() const { return codec_->framerate; }
  /// Whether FFmpeg has refused a picture for its size before Reelay could see it.
  bool refused_a_size() const { return size_refused_; }
  Damage damage() const;
  void forget_damage();

 private:
  struct Callbacks;

  std::string try_nvdec();
  void open(const AVCodec& codec, int threads);
  void open_software();
  void fall_back(const std::string& cause);
  AvFrame decode();
  void feed();
  void add_threads_if_slow(const AVPacket& key_frame);
  void note_failure(int code);
  void note_picture(const AVFrame& picture);

  const std::string input_;
  const AvParameters parameters_;
  const AVRational time_base_;
  const bool has_side_alpha_;
  const int threads_;
  const std::shared_ptr<Backend> backend_;
  const Notify notify_;

  bool low_delay_;
  std::optional<std::int64_t> timed_since_;  ///< A key frame's decoding time.
  Clock::duration busy_{};                   ///< Since then.

  std::deque<AvPacket> waiting_;
  /// Kept until NVDEC has given a picture, so that software can start again from the first.
  std::vector<AvPacket> trial_;
  bool on_trial_ = false;
  bool nvdec_refused_ = false;
  bool draining_ = false;
  bool ended_ = false;
  int failures_in_a_row_ = 0;

  std::int64_t bad_packets_ = 0;
  std::int64_t flagged_pictures_ = 0;
  std::int64_t logged_pictures_ = 0;
  std::atomic<bool> damage_logged_ = false;
  std::atomic<bool> has_given_intra_ = false;  ///< Since the last `flush`.
  std::atomic<bool> size_refused_ = false;
  std::mutex failure_mutex_;
  std::exception_ptr callback_failure_;

  /// What the decoder's worker threads find through `opaque`.
  struct Tap : LogTap {
    explicit Tap(VideoDecoder& decoder);
    VideoDecoder& owner;
  } tap_{*this};
  AvBuffer device_;
  AvCodec codec_;  ///< Last, so that its threads end first.
};

}  // namespace reelay

#pragma once

#include <atomic>
#include <filesystem>

#include "base/scratch_folder.hpp"
#include "pipeline/media/mux/carrier.hpp"
#include "pipeline/media/mux/playlists.hpp"

namespace reelay {

/// Writes HLS: `NAME.m3u8`, and beside it `NAME-00000.ts` and so on, each from a key frame. A live playlist
/// lists the latest few, and older ones are deleted. Otherwise nothing has its name before `finish`.
///
/// FFmpeg's own HLS muxer does not report a write that fails, and cannot share a master with other encoders.
class Segmenter final : public Carrier {
 public:
  /// `master` may be null. Throws a usage error if a name is taken and may not be replaced.
  Segmenter(const OutputName& playlist, bool overwrite, bool is_live, std::shared_ptr<MasterPlaylist> master);

  void begin(const AVFormatContext& model) override;
  void write(AvPacket packet) override;
  void finish() override;
  void interrupt() noexcept override { interrupted_ = true; }

 private:
  std::string segment_name(std::int64_t number) const;
  /// `end` is in seconds.
  void close_segment(double end);
  void slide_window();
  void move_segments_into_place();
  void publish();
  void check(int result) const;

  const OutputName name_;
  const std::filesystem::path folder_;
  const bool overwrite_;
  const std::shared_ptr<MasterPlaylist> master_;
  std::optional<ScratchFolder> drafts_;  ///< Unless it is live.
  std::atomic<bool> interrupted_ = false;

  MediaPlaylist playlist_;
  bool is_published_ = false;
  Variant variant_;
  std::int64_t told_bitrate_ = 0;
  std::vector<AVRational> ticks_;  ///< Of the packets of each stream.
  std::optional<double> segment_start_;
  double video_end_ = 0;
  std::vector<std::uint8_t> segment_;
  AvIo io_;
  AvOutput output_{nullptr, avformat_free_context};
};

}  // namespace reelay

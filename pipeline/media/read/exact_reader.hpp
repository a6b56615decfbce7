#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "pipeline/media/read/frame_importer.hpp"
#include "pipeline/media/read/frame_table.hpp"
#include "pipeline/media/read/packet_router.hpp"
#include "pipeline/media/read/video_decoder.hpp"

namespace reelay {

/// Gives a file's frames by their numbers, exactly as a `MediaReader` gives them in order. It trusts no time
/// and no index: after a seek it finds its place among the table's packets, and each picture brings along
/// which packet it is from. For one thread at a time.
class ExactReader {
 public:
  /// The options and the back end are those that the table was made with. The table must outlive it.
  ExactReader(const InputName& input, ReaderOptions options, std::shared_ptr<Backend> backend,
              const FrameTable& table, const std::stop_token& stop);

  /// Quickest in rising order. Nothing after a stop, or if the file is not as the table has it; a table that
  /// is not `decoded` has then been disproved.
  std::optional<Frame> read(std::int64_t number, const std::stop_token& stop);

 private:
  bool is_listed_as(const AVPacket& packet, std::int64_t listed) const;
  bool find_packet(std::int64_t listed, const std::stop_token& stop);
  bool go_to_key_frame(std::int64_t key_frame, const std::stop_token& stop);
  void go_to_start(const std::stop_token& stop);
  void open_decoder();
  bool send_packet(std::int64_t wanted_frame, const std::stop_token& stop);
  bool is_in_its_place(const AVFrame& picture);
  AvFrame decode(std::int64_t number, const std::stop_token& stop);

  const std::string label_;
  const ReaderOptions options_;
  const std::shared_ptr<Backend> backend_;
  const FrameTable& table_;
  std::vector<std::int64_t> key_frames_;  ///< The table's, but for those that have failed.
  FramePool own_pool_;
  PacketRouter router_;
  std::optional<VideoDecoder> decoder_;
  FrameImporter importer_;

  AvPacket found_;  ///< The next packet, if it has been read already.
  std::int64_t next_packet_ = 0;
  std::int64_t next_frame_ = 0;           ///< Past every frame while the place is lost.
  std::optional<std::int64_t> began_at_;  ///< A key frame, or else the file's start.
};

}  // namespace reelay

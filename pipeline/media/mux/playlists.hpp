#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "filters/core/picture/geometry.hpp"
#include "pipeline/media/request/names.hpp"

// The text of HLS, as RFC 8216 has it.
namespace reelay {

struct ListedSegment {
  std::string name;  ///< Of a file beside the playlist.
  double seconds = 0;
};

struct MediaPlaylist {
  std::deque<ListedSegment> segments;
  std::int64_t first_number = 0;
  double longest_segment = 0;  ///< Of all so far, also those that have left the list.
  bool is_live = false;
  bool has_ended = false;
};

std::string to_string(const MediaPlaylist& playlist);

/// One size of a ladder.
struct Variant {
  std::string name;  ///< Of its playlist, beside the master.
  Size size;
  double frame_rate = 0;
  std::int64_t peak_bitrate = 0;
  std::string codecs;  ///< Empty if not known.
};

/// Lists the sizes of a ladder, once each has something to play. Thread-safe.
class MasterPlaylist {
 public:
  /// Throws a usage error if the name is taken and may not be replaced.
  MasterPlaylist(OutputName output, bool overwrite, std::size_t sizes);

  /// Writes the file if all sizes have been told of. A later word on a size replaces the earlier one.
  void tell(const Variant& variant);

 private:
  const OutputName output_;
  const std::size_t sizes_;
  std::mutex mutex_;
  bool overwrite_;
  std::vector<Variant> variants_;
};

}  // namespace reelay

#pragma once

#include <string>
#include <vector>

#include "pipeline/media/request/encoder_options.hpp"
#include "pipeline/media/tracks/side_content.hpp"

namespace reelay {

/// Holds back the tags and attachments that an output is not to have.
class TagSieve {
 public:
  explicit TagSieve(Metadata metadata) : metadata_(metadata) {}

  /// False if not even chapters, timecode and reel are wanted.
  bool passes_descriptions() const { return metadata_ != Metadata::none; }
  bool passes(const SideTrack& track);
  Tags sift(Tags tags);
  /// Those of the streams and the chapters.
  void sift_parts(AVFormatContext& output);
  /// Names what was held back unasked, and a place that `output` tells unasked.
  void tell(const AVFormatContext& output, const Notify& notify) const;

 private:
  Metadata metadata_;
  Tags held_tags_;
  std::vector<std::string> held_tracks_;
};

}  // namespace reelay

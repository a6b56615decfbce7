#pragma once

#include "filters/core/chain/chain.hpp"

namespace reelay {

FilterDescriptor subtitles_filter();

/// Which subtitles a step needs.
struct CueRequest {
  std::string file;  ///< Empty for a track of the input.
  std::string encoding;
  int track = 0;

  /// Among the chain's pictures.
  std::string name() const;
};

std::vector<CueRequest> cue_requests(const Chain& chain);

}  // namespace reelay

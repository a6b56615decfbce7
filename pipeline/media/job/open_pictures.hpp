#pragma once

#include <memory>
#include <stop_token>

#include "filters/core/chain/chain.hpp"
#include "pipeline/backend.hpp"
#include "pipeline/media/request/names.hpp"
#include "pipeline/picture_source.hpp"

namespace reelay {

struct PictureOptions {
  Notify notify;
  std::stop_token stop;  ///< Ends only the opening.
  Pictures already_open;
  /// Without this, a camera, URL or pipe opens in the background: it has no frame until then, and `notify`
  /// hears of a failure.
  bool waits_for_live = true;
  InputName input;  ///< Without it, the subtitles in its tracks are left out.
};

/// Opens the further pictures and the subtitles that the chain names, or throws an error that names the first
/// that fails. `backend` may be null.
Pictures open_pictures(const Chain& chain, const std::shared_ptr<Backend>& backend,
                       const PictureOptions& options);

}  // namespace reelay

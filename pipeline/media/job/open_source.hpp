#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "pipeline/media/read/reader.hpp"

namespace reelay {

struct OpenedSource {
  std::shared_ptr<Source> source;
  InputFacts facts;
  /// Null without `keep_side_tracks`, and where there can be none.
  std::shared_ptr<SideTracks> side_tracks;
  // These are for any thread, and the first two count from the start.
  std::function<Damage()> damage = [] { return Damage{}; };
  /// Frames that a live source has passed over for newer ones.
  std::function<std::int64_t()> dropped = [] { return 0; };
  /// Why a stream gives no frames for now, or nothing.
  std::function<std::string()> trouble = [] { return ""; };
};

/// Opens an input of any kind, as far as its first frame, or throws an error that names the cause. The demo
/// lasts 5 seconds unless the options give a duration. `backend` may be null. `stop` ends only the opening.
OpenedSource open_source(const InputName& input, const ReaderOptions& options,
                         const std::shared_ptr<Backend>& backend, const Notify& notify,
                         const std::stop_token& stop = {});

}  // namespace reelay
